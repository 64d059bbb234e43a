#include "explanation/mixture_names.hpp"

#include <fmt/format.h>

namespace semisup {

std::vector<std::string> number_names(const GaussianModel& model, const Schema& schema) {
  const std::vector<ColumnSpan> spans = column_spans(schema);
  std::vector<std::string> names;
  auto span = spans.begin();
  for (const std::size_t feature : model.numbers()) {
    while (span != spans.end() && span->first + span->count <= feature) ++span;
    if (span == spans.end()) {
      names.push_back(std::to_string(feature + schema.first_index.value_or(0)));
    } else {
      names.push_back(span->kind == ColumnKind::number
                          ? span->name
                          : fmt::format("{}[{}]", span->name, feature - span->first));
    }
  }
  return names;
}

std::vector<std::string> component_classes(const GaussianModel& model, const Schema& schema) {
  std::vector<std::string> names;
  for (const std::size_t k : arma::urowvec(arma::index_max(model.votes(), 0)))
    names.push_back(class_name(schema, k));
  return names;
}

std::vector<Levels> levels_of(const GaussianModel& model, const Schema& schema) {
  const arma::mat means = model.means();
  const arma::uvec numbers = model.numbers();
  std::vector<Levels> all;
  const auto add = [&](Levels levels, std::size_t first, std::size_t count) {
    if (count == 0 || std::ranges::binary_search(numbers, first)) return;
    levels.probabilities = means.rows(first, first + count - 1);
    // Two levels make one feature, which is 1 for the second.
    if (levels.names.size() > count)
      levels.probabilities.insert_rows(0, 1 - arma::sum(levels.probabilities, 0));
    if (levels.probabilities.is_finite()) all.push_back(std::move(levels));
  };
  for (std::size_t first = 0; const Column& column : schema.columns) {
    const std::size_t count = column.dimensions();
    if (column.kind() == ColumnKind::category)
      add({column.name, false, column.categories}, first, count);
    if (column.kind() == ColumnKind::text) add({column.name, true, column.terms}, first, count);
    if (column.marks_gaps) add({column.name, false, {"filled", "empty"}}, first + count - 1, 1);
    first += count;
  }
  return all;
}

arma::uvec telling_levels(const Levels& levels, const arma::vec& priors, std::size_t component,
                          std::size_t count) {
  const arma::vec own = levels.probabilities.col(component) + 1e-300;
  const arma::vec terms = own % arma::log(own / (levels.probabilities * priors + 1e-300));
  const arma::uvec ranked = arma::stable_sort_index(terms, "descend");
  return ranked.head(std::min<std::size_t>(count, arma::accu(terms > 0)));
}

}  // namespace semisup
