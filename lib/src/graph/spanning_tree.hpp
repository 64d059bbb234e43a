#pragma once

#include <semisup/neighbor_graph.hpp>

#include "graph/components.hpp"
#include "graph/edges.hpp"
#include "graph/search/measure.hpp"

namespace semisup {

/// The edges, with their lengths, of the minimum spanning tree of the components. With an
/// approximate search, components that no `known` neighbors link are joined through samples of
/// their rows. The options must be resolved.
std::vector<Edge> spanning_edges(const Features& features, const Neighbors& known,
                                 Components components, const GraphOptions& options,
                                 const Context& context);

}  // namespace semisup
