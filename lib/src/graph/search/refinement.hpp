#pragma once

#include "graph/search/recall.hpp"

namespace semisup {

/// Improves each point's neighbors with its neighbors' neighbors (Dong, Charikar and Li 2011), in
/// rounds, until the sample's recall reaches `goal` or would hardly rise. Sets `found.recall`.
void refine_neighbors(Neighbors& found, const Features& points, const RecallSample& sample,
                      double goal, const Context& context);

}  // namespace semisup
