#include "data/selection.hpp"

#include <algorithm>

#include "data/feature_storage.hpp"
#include "numeric/view.hpp"

namespace semisup {

Selection::Selection(std::size_t inputs, arma::uvec kept)
    : inputs_(inputs), kept_(std::move(kept)) {
  require_consistent(!kept_.empty() && kept_.is_sorted("strictascend"), kind);
}

std::shared_ptr<const Selection> Selection::load(const Record& record) {
  const std::size_t inputs = record.count("inputs");
  return std::make_shared<Selection>(inputs, record.indices("kept", inputs));
}

Record Selection::record() const {
  return Record(kind).set("inputs", static_cast<double>(inputs_)).set("kept", kept_);
}

std::shared_ptr<const Selection> Selection::of_used(const Features& features) {
  // Narrower features are cheap anyway, and their model keeps its own type.
  constexpr std::size_t narrow = 512;
  if (!features.is_sparse() || features.dimensions() <= narrow) return nullptr;
  const arma::sp_mat& samples = features.sparse();
  std::vector<bool> used(samples.n_rows);
  for (std::size_t at = 0; at < samples.n_nonzero; ++at) used[samples.row_indices[at]] = true;
  std::vector<arma::uword> kept;
  for (std::size_t j = 0; j < used.size(); ++j) {
    if (used[j]) kept.push_back(j);
  }
  if (kept.empty() || 2 * kept.size() > used.size()) return nullptr;
  return std::make_shared<Selection>(used.size(), arma::uvec(kept));
}

std::size_t Selection::place_of(std::size_t feature) const {
  return std::ranges::lower_bound(kept_, feature) - kept_.begin();
}

Features Selection::apply(const Features& features, const Context& /*context*/) const {
  if (!features.is_sparse()) return arma::mat(widened(features).dense().rows(kept_));
  std::vector<arma::uword> places;
  std::vector<arma::uword> starts{0};
  std::vector<double> values;
  for (std::size_t i = 0; i < features.rows(); ++i) {
    for_each_entry(features.sparse(), i, [&](std::size_t j, double value) {
      const std::size_t place = place_of(j);
      if (place == kept_.n_elem || kept_[place] != j) return;
      places.push_back(place);
      values.push_back(value);
    });
    starts.push_back(places.size());
  }
  return arma::sp_mat(arma::uvec(places), arma::uvec(starts), arma::vec(values), outputs(),
                      features.rows());
}

Problem Selection::narrowed(const Problem& problem, const Context& context) const {
  std::vector<ColumnSpan> columns;
  for (const auto& [name, column_kind, first, count, weight] : problem.columns) {
    const std::size_t begin = place_of(first);
    const std::size_t end = place_of(first + count);
    if (end > begin) columns.push_back({name, column_kind, begin, end - begin, weight});
  }
  return problem.with_features(apply(problem.features, context), std::move(columns));
}

}  // namespace semisup
