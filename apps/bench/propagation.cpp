// bench_propagation FOLDER SPEC...: builds the graph of FOLDER/features.bin, and fits each spec to
// each column of FOLDER/labels.csv (a class, or -1) on one thread. It writes the graph, which the
// peers then use, and each fit's probabilities. Its seconds are the processor's.

#include <fmt/format.h>

#include <ctime>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <semisup/propagation.hpp>
#include <span>

namespace {

semisup::Labels labels_of(const arma::ivec& classes) {
  std::vector<semisup::Label> labels(classes.n_elem);
  for (const std::size_t row : arma::find(classes >= 0).eval()) labels[row] = classes[row];
  return labels;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace semisup;
  if (count < 3) return 2;
  std::filesystem::current_path(arguments[1]);
  arma::mat samples;
  arma::imat draws;
  if (!samples.load("features.bin", arma::raw_binary) || !draws.load("labels.csv")) return 1;
  samples.reshape(samples.n_elem / draws.n_rows, draws.n_rows);
  const Graph graph = build_graph(std::move(samples));
  graph.weights().save("graph.txt", arma::coord_ascii);

  nlohmann::json report;
  for (const std::string spec : std::span(arguments + 2, count - 2)) {
    nlohmann::json& fits = report[spec];
    for (std::size_t draw = 0; draw < draws.n_cols; ++draw) {
      const Problem problem{{}, labels_of(draws.col(draw)), graph};
      // Each fit has a new cache, so its time includes ordering the nodes.
      const std::clock_t start = std::clock();
      const Fit fit = make_learner(spec)->fit(problem, {.threads = 1});
      fits.push_back({{"seconds", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC},
                      {"iterations", fit.summary.iterations},
                      {"figures", fit.summary.figures}});
      fit.probabilities.save(fmt::format("{} {}.bin", spec, draw), arma::raw_binary);
    }
  }
  fmt::print("{}\n", report.dump());
}
