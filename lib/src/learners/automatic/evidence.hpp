#pragma once

#include <semisup/neighbor_graph.hpp>

namespace semisup {

/// How much more to trust classes that are set apart by a clean gap in the graph: from 1, for
/// borders that cut through the rows, to about 100. Held-out labels are often too few to show
/// such a gap, and with one label per class there are none.
double gap_factor(const Graph& graph, const arma::mat& probabilities, double labels_per_class);

}  // namespace semisup
