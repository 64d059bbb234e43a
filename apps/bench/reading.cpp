// bench_reading FILE: reads a data set, and prints its processor time and size as JSON.

#include <fmt/format.h>

#include <ctime>
#include <semisup/dataset.hpp>

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const std::clock_t start = std::clock();
  const semisup::Dataset data =
      semisup::read_dataset(arguments[1], {.labels_optional = true}, {.threads = 1});
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const semisup::Features& features = data.problem.features;
  fmt::print("{{\"seconds\": {}, \"values\": {}, \"sum\": {}}}\n", seconds,
             features.rows() * features.dimensions(),
             features.is_sparse() ? arma::accu(features.sparse()) : arma::accu(features.dense()));
}
