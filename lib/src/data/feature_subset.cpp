#include "data/feature_subset.hpp"

#include <map>

#include "data/feature_storage.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

arma::uvec commonest_features(const arma::sp_mat& samples, const arma::uvec& rows,
                              std::size_t most) {
  std::map<arma::uword, arma::uword> counts;
  for (const std::size_t row : rows) {
    for_each_entry(samples, row, [&](std::size_t j, double) { ++counts[j]; });
  }
  arma::uvec features(counts.size());
  arma::uvec uses(counts.size());
  for (std::size_t at = 0; const auto& [feature, count] : counts) {
    features[at] = feature;
    uses[at++] = count;
  }
  if (features.n_elem <= most) return features;
  const arma::uvec order = arma::stable_sort_index(uses, "descend");
  return arma::sort(features(order.head(most)));
}

}  // namespace

FeatureSubset::FeatureSubset(arma::uvec chosen) : chosen_(std::move(chosen)) {
  for (std::size_t place = 0; place < chosen_.n_elem; ++place) places_[chosen_[place]] = place;
}

arma::mat FeatureSubset::of(const Features& features, const arma::uvec& rows) const {
  if (is_narrow(features)) return features.select(rows).dense().rows(chosen_);
  if (!features.is_sparse()) return features.dense()(chosen_, rows);
  arma::mat values(chosen_.n_elem, rows.n_elem);
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    for_each_entry(features.sparse(), rows[i], [&](std::size_t j, double value) {
      if (const auto found = places_.find(j); found != places_.end()) {
        values.at(found->second, i) = value;
      }
    });
  }
  return values;
}

arma::uvec varying_features(const Features& features, const arma::uvec& rows, std::size_t most) {
  const arma::uvec present = features.is_sparse()
                                 ? commonest_features(features.sparse(), rows, most)
                                 : sequence(features.dimensions());
  const FeatureSubset subset(present);
  const arma::vec first = subset.of(features, rows.head(1));
  arma::vec spread(present.n_elem);
  const Blocks blocks{rows.n_elem, 256};
  for (std::size_t b = 0; b < blocks.count() && !present.empty(); ++b) {
    const arma::mat values = subset.of(features, rows.subvec(blocks[b].begin, blocks[b].last()));
    spread += arma::sum(arma::abs(values.each_col() - first), 1);
  }
  return present(arma::find(spread));
}

}  // namespace semisup
