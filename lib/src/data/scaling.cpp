#include "data/scaling.hpp"

#include <cmath>

#include "core/cache.hpp"
#include "core/parallel.hpp"
#include "data/component_columns.hpp"
#include "data/feature_storage.hpp"
#include "data/map_values.hpp"
#include "data/sampled_rows.hpp"

namespace semisup {

Scaling::Scaling(arma::vec fill, arma::vec shift, arma::vec factor)
    : fill_(std::move(fill)), shift_(std::move(shift)), factor_(std::move(factor)) {
  require_consistent(shift_.n_elem == fill_.n_elem && factor_.n_elem == fill_.n_elem, kind);
}

Scaling::Scaling(const arma::vec& factor)
    : fill_(factor.n_elem), shift_(factor.n_elem), factor_(factor), fills_(false) {}

std::shared_ptr<const Scaling> Scaling::load(const Record& record) {
  if (!record.has("fill") && !record.has("shift"))
    return std::make_shared<Scaling>(record.vector("factor"));
  return std::make_shared<Scaling>(record.vector("fill"), record.vector("shift"),
                                   record.vector("factor"));
}

Record Scaling::record() const {
  if (!fills_) return Record(kind).set("factor", factor_);
  return Record(kind).set("fill", fill_).set("shift", shift_).set("factor", factor_);
}

Features Scaling::apply(const Features& features, const Context& context) const {
  return mapped(features, fills_ && features.has_missing(), context);
}

Features Scaling::apply_keeping_gaps(const Features& features, const Context& context) const {
  return mapped(features, false, context);
}

Features Scaling::mapped(const Features& features, bool fills, const Context& context) const {
  const bool shifts = arma::any(shift_ != 0);
  if (!shifts && arma::all(factor_ == 1) && !fills) return features;
  const Features source = features.is_sparse() && shifts ? to_dense(features) : features;
  return map_values(source, context, [&](std::size_t j, double x) {
    return ((fills && std::isnan(x) ? fill_[j] : x) - shift_[j]) * factor_[j];
  });
}

arma::mat Scaling::undo(const arma::mat& points) const {
  arma::mat restored = points.each_col() / factor_;
  restored.each_col() += shift_;
  for (const std::size_t j : arma::find(factor_ == 0).eval()) restored.row(j).fill(fill_[j]);
  return restored;
}

std::shared_ptr<const Scaling> imputation(const ColumnStatistics& statistics) {
  const std::size_t d = statistics.mean.n_elem;
  return std::make_shared<Scaling>(statistics.mean, arma::zeros(d), arma::ones(d));
}

std::shared_ptr<const Scaling> standardization(const ColumnStatistics& statistics, bool center) {
  arma::vec factor = statistics.variance;
  factor.transform([](double variance) { return variance > 0 ? 1 / std::sqrt(variance) : 0; });
  return std::make_shared<Scaling>(statistics.mean, statistics.mean * (center ? 1 : 0), factor);
}

Transformed scaled(const Features& features, bool standardize, const Context& context) {
  const ColumnStatistics& statistics = column_statistics(features, context);
  if (!standardize && !features.has_missing()) return {imputation(statistics), features};
  const std::string key = fmt::format("scaled {} {}", standardize, fingerprint(features));
  return *cached<Transformed>(context, key, [&]() -> Transformed {
    const TransformPtr scaling =
        standardize ? standardization(statistics, !features.is_sparse()) : imputation(statistics);
    return {scaling, owned(scaling->apply(features, context))};
  });
}

// Columns in one unit, such as pixels, answers on a scale or counts, span about the same range.
// One of them is narrow only if it mostly rests at one value, like a pixel in the margin, and
// standardizing would turn its rare movements into large noise.
bool units_differ(const ColumnStatistics& statistics, const Features& sampled) {
  // A table that is mostly zeros holds counts or indicators, however it is stored.
  if (sampled.is_sparse() && sampled.sparse().n_nonzero < 0.1 * sampled.sparse().n_elem) {
    return false;
  }
  if (are_principal_components(statistics, sampled)) return false;
  const arma::mat sample = to_dense(sampled);
  constexpr double similar_ranges = 3;
  const arma::uvec varying = statistics.varying();
  if (varying.n_elem < 2) return false;
  const arma::vec ranges = statistics.max - statistics.min;
  double narrow = arma::median(ranges(varying));
  for (const std::size_t j : varying) {
    const std::size_t resting = std::max(arma::accu(sample.row(j) == statistics.min[j]),
                                         arma::accu(sample.row(j) == statistics.max[j]));
    if (resting < 0.8 * sample.n_cols) narrow = std::min(narrow, ranges[j]);
  }
  return ranges.max() > similar_ranges * narrow;
}

bool units_differ(const Features& features, const Context& context) {
  return units_differ(column_statistics(features, context),
                      features.select(sampled_rows(features.rows())));
}

}  // namespace semisup
