#include "data/row_source.hpp"

#include "core/cache.hpp"
#include "data/feature_storage.hpp"
#include "data/products.hpp"
#include "data/sampled_rows.hpp"

namespace semisup {

ProblemRows::ProblemRows(Features features, const Labels& labels, arma::vec weights)
    : features_(std::move(features)),
      labels_(labels.rows()),
      classes_(labels.classes()),
      weights_(std::move(weights)) {
  for (std::size_t i = 0; i < labels.rows(); ++i) {
    labels_[i] = labels[i] ? static_cast<int>(*labels[i]) : -1;
  }
}

arma::mat ProblemRows::samples(Block block) const {
  if (features_.is_sparse()) return to_dense(row_range(features_, block.begin, block.end));
  return dense_rows(features_, block);
}

std::optional<RowValues> ProblemRows::stored(Block block) const {
  const std::optional<NarrowRows>& narrow = FeatureStorage::of(features_).narrow;
  const float* const* floats = narrow ? std::get_if<const float*>(&narrow->values) : nullptr;
  if (floats == nullptr) return std::nullopt;
  return *floats + block.begin * narrow->dimensions;
}

std::vector<int> ProblemRows::labels(Block block) const {
  return {labels_.data() + block.begin, labels_.data() + block.end};
}

arma::vec ProblemRows::weights(Block block) const {
  return weights_.empty() ? weights_ : weights_.subvec(block.begin, block.last());
}

const ColumnStatistics& ProblemRows::statistics(const Context& context) const {
  if (weights_.empty()) return column_statistics(features_, context);
  if (!weighted_statistics_) weighted_statistics_ = column_statistics(features_, weights_, context);
  return *weighted_statistics_;
}

arma::mat ProblemRows::scatter(const Context& context) const {
  if (!weights_.empty()) {
    return semisup::scatter(features_, statistics(context).mean, context, weights_);
  }
  return *cached<arma::mat>(context, fmt::format("scatter {}", fingerprint(features_)), [&] {
    return semisup::scatter(features_, statistics(context).mean, context);
  });
}

arma::mat ProblemRows::sample() const { return to_dense(features_.select(sampled_rows(rows()))); }

arma::vec ProblemRows::sample_weights() const {
  return weights_.empty() ? weights_ : weights_(sampled_rows(rows()));
}

}  // namespace semisup
