#include <semisup/dataset.hpp>

#include "bytes/output_file.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"
#include "data/feature_storage.hpp"
#include "files/outputs.hpp"

namespace semisup {

void write_table(const std::filesystem::path& file, const Problem& problem,
                 const Context& context) {
  const arma::mat features = to_dense(problem.features);
  if (features.n_rows > 0 && features.n_cols != problem.labels.rows()) {
    fail("there are {} labels for {} rows", problem.labels.rows(), features.n_cols);
  }
  OutputFile output(file, Output::table);
  const char delimiter = delimiter_for(file);
  std::string line;
  for (std::size_t j = 1; j <= features.n_rows; ++j) line += fmt::format("x{}{}", j, delimiter);
  output.write(line + "label\n");
  for (std::size_t row = 0; row < problem.labels.rows(); ++row) {
    check_stop(context);
    line.clear();
    for (std::size_t j = 0; j < features.n_rows; ++j) {
      if (!std::isnan(features(j, row))) line += fmt::to_string(features(j, row));
      line += delimiter;
    }
    if (const Label label = problem.labels[row]) line += std::to_string(*label);
    output.write(line += '\n');
  }
  output.commit();
}

}  // namespace semisup
