#include "experiment/provenance.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <fstream>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "data/feature_storage.hpp"

extern "C" char* openblas_get_config();

namespace semisup::experiment {
namespace {

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  // Only x86 tells its model there.
  utsname system{};
  uname(&system);
  return system.machine;
}

}  // namespace

Environment this_environment() {
#ifdef __clang__
  constexpr const char* compiler = __VERSION__;
#else
  constexpr const char* compiler = "GCC " __VERSION__;
#endif
  return {.compiler = compiler,
          .armadillo =
              fmt::format("{}.{}.{}", ARMA_VERSION_MAJOR, ARMA_VERSION_MINOR, ARMA_VERSION_PATCH),
          .blas = openblas_get_config(),
          .processor = processor_name()};
}

std::uint64_t rows_hash(const arma::uvec& rows, std::uint64_t seed) {
  return hash(arma::conv_to<arma::mat>::from(rows), seed);
}

std::vector<std::string> class_names(const Dataset& data) {
  std::vector<std::string> names = data.schema.classes;
  while (names.size() < data.problem.labels.classes())
    names.push_back(std::to_string(names.size()));
  names.resize(data.problem.labels.classes());
  return names;
}

arma::uvec class_numbers(const Labels& labels) {
  arma::uvec numbers(labels.rows());
  for (std::size_t row = 0; row < numbers.n_elem; ++row) {
    numbers[row] = labels[row].value_or(labels.classes());
  }
  return numbers;
}

std::string data_hash(const Problem& problem) {
  std::uint64_t table = rows_hash(class_numbers(problem.labels), fingerprint(problem.features));
  if (!problem.weights.empty()) table = hash(problem.weights, table);
  if (!problem.groups.empty()) table = rows_hash(problem.groups, table);
  return fmt::format("{:016x}", problem.graph ? hash(problem.graph->weights(), table) : table);
}

}  // namespace semisup::experiment
