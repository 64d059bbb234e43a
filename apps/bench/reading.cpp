// bench_reading FILE: reads a data set, and prints its time and size as JSON.

#include <fmt/format.h>

#include <semisup/dataset.hpp>

#include "core/progress.hpp"

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const semisup::Stopwatch stopwatch;
  const semisup::Dataset data = semisup::read_dataset(arguments[1], {}, {.threads = 1});
  const double seconds = stopwatch.seconds();
  const semisup::Features& features = data.problem.features;
  fmt::print("{{\"seconds\": {}, \"values\": {}, \"sum\": {}}}\n", seconds,
             features.rows() * features.dimensions(),
             features.is_sparse() ? arma::accu(features.sparse()) : arma::accu(features.dense()));
}
