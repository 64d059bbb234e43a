// bench_neighbors SAMPLES ROWS OUT THREADS [PROBES]: finds 10 neighbors of each row, and prints the
// seconds that it took. Then it saves and loads the index, and times queries of one row each.

#include <fmt/format.h>

#include <ctime>
#include <nlohmann/json.hpp>
#include <string>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "graph/neighbors.hpp"

namespace {

double processor_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace semisup;
  if (count < 5) return 2;
  arma::mat samples;
  if (!samples.load(arguments[1], arma::raw_binary)) return 1;
  const std::size_t rows = std::stoul(arguments[2]);
  samples.reshape(samples.n_elem / rows, rows);
  const Features features(std::move(samples));
  const Context context{.threads = std::stoul(arguments[4])};
  GraphOptions options;
  if (count > 5) options.probes = std::stoul(arguments[5]);

  const SerialBlas serial_blas;
  nlohmann::json report;
  Neighbors found;
  const Stopwatch stopwatch;
  report["processor"] =
      processor_seconds([&] { found = nearest_neighbors(features, 10, options, context); });
  report["wall"] = stopwatch.seconds();

  const auto index = NeighborIndex::load(neighbor_index(features, options, context)->record());
  const auto ask = [&](std::size_t row) { index->nearest(features.select({row}), 10, context); };
  constexpr std::size_t queries = 100;
  report["first query"] = processor_seconds([&] { ask(0); });
  const auto ask_all = [&] {
    for (std::size_t row = 0; row < queries; ++row) ask(row);
  };
  ask_all();
  report["later query"] = processor_seconds(ask_all) / queries;
  fmt::print("{}\n", report.dump());
  return found.rows.save(arguments[3], arma::raw_binary) ? 0 : 1;
}
