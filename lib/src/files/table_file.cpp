#include <semisup/dataset.hpp>

#include "core/fail.hpp"
#include "data/feature_storage.hpp"
#include "files/table_writer.hpp"

namespace semisup {

void write_table(const std::filesystem::path& file, const Problem& problem,
                 const Context& context) {
  const arma::mat features = to_dense(problem.features);
  if (features.n_rows > 0 && features.n_cols != problem.labels.rows()) {
    fail("there are {} labels for {} rows", problem.labels.rows(), features.n_cols);
  }
  std::vector<OutputColumn> columns(features.n_rows + 1, {"label", OutputColumn::Typing::figures});
  for (std::size_t j = 0; j < features.n_rows; ++j) columns[j].name = fmt::format("x{}", j + 1);
  TableWriter output(file, Output::table, std::move(columns), context);
  output.write(problem.labels.rows(), [&](std::size_t row, TextList& cells) {
    for (std::size_t j = 0; j < features.n_rows; ++j)
      cells.push_back(std::isnan(features(j, row)) ? "" : fmt::to_string(features(j, row)));
    const Label label = problem.labels[row];
    cells.push_back(label ? std::to_string(*label) : "");
  });
  output.commit();
}

}  // namespace semisup
