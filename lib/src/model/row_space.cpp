#include "model/row_space.hpp"

#include "graph/search/metric.hpp"

namespace semisup {

RowSpace RowSpace::of(const Problem& problem, const arma::uvec& rows, Context context) {
  context.cache = {};  // the rows depend on the labels, so no later fit could use what is kept
  Problem sample = problem.select(rows);
  sample.weights.reset();
  const auto selection = Selection::of_used(sample.features);
  if (selection) sample = selection->narrowed(sample, context);
  Scale scale = Scale::automatic;
  Summary remarks;
  const Prepared prepared = prepare(sample, scale, {}, context, remarks);
  return {selection, prepared.preparation, mostly_zeros(prepared.features)};
}

Features RowSpace::operator()(const Features& features, const Context& context) const {
  const Features used = selection ? selection->apply(features, context) : features;
  const Features prepared = preparation.apply(used, context);
  return unit_length ? metric_points(prepared, Metric::cosine, prepared.is_sparse()) : prepared;
}

}  // namespace semisup
