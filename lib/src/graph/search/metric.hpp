#pragma once

#include <semisup/neighbor_graph.hpp>

namespace semisup {

/// Stored as sparse, with over 90% zeros. Other sparse features are searched faster as dense ones.
bool mostly_zeros(const Features& features);

/// Points, dense or sparse as asked, whose Euclidean distances are the rows' in the metric.
Features metric_points(const Features& features, Metric metric, bool sparse);

/// Starts to load the row, so that measuring it later does not wait.
void prefetch_row(const Features& features, std::size_t row);

/// Between row i of `a` and row j of `b`, which are both dense or both sparse.
double row_distance(const Features& a, std::size_t i, const Features& b, std::size_t j);

}  // namespace semisup
