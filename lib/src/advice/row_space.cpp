#include "advice/row_space.hpp"

#include "graph/search/metric.hpp"

namespace semisup {

RowSpace::RowSpace(const Problem& problem, const arma::uvec& rows, Context context) {
  context.cache = {};  // the rows depend on the labels, so no later fit could use what is kept
  Problem sample = problem.select(rows);
  sample.weights.reset();
  selection_ = Selection::of_used(sample.features);
  if (selection_) sample = selection_->narrowed(sample, context);
  Scale scale = Scale::automatic;
  Summary remarks;
  const Prepared prepared = prepare(sample, scale, {}, context, remarks);
  preparation_ = prepared.preparation;
  if (mostly_zeros(prepared.features)) metric_ = Metric::cosine;
}

Features RowSpace::operator()(const Features& features, const Context& context) const {
  const Features used = selection_ ? selection_->apply(features, context) : features;
  return metric_points(preparation_.apply(used, context), metric_, features.is_sparse());
}

}  // namespace semisup
