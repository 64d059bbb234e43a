// bench_em FILE DIMENSIONS CLASSES THREADS: the seconds of a fit's median EM iteration, and of the
// last, which is in double precision. FILE holds floats, row after row; row i is of class i %
// CLASSES, and the first ten of each class are labeled.

#include <fmt/format.h>

#include <semisup/gaussian.hpp>

#include "core/progress.hpp"

int main(int /*count*/, char** arguments) {
  using namespace semisup;
  arma::fmat samples;
  samples.load(arguments[1], arma::raw_binary);
  const std::size_t dimensions = std::stoul(arguments[2]);
  const std::size_t classes = std::stoul(arguments[3]);
  samples.reshape(dimensions, samples.n_elem / dimensions);
  std::vector<Label> labels(samples.n_cols);
  for (std::size_t row = 0; row < 10 * classes; ++row) labels[row] = row % classes;

  const Stopwatch stopwatch;
  std::vector<double> times;
  const GaussianEm learner{{.unlabeled_weight = 1,
                            .fixed_priors = false,
                            .max_iterations = 30,
                            .covariance_prior = CovariancePrior::weak,
                            .summarize = false}};
  learner.fit({Features::view_floats(samples.memptr(), samples.n_cols, dimensions), labels},
              {.threads = std::stoul(arguments[4]),
               .progress = [&](const Progress&) { times.push_back(stopwatch.seconds()); }});
  const arma::vec steps = arma::diff(arma::vec(times));
  fmt::print("[{}, {}]\n", arma::median(steps), steps.back());
}
