#pragma once

#include <semisup/dataset.hpp>

namespace semisup {

/// The graph in ReadOptions::graph, between the rows of `data`.
Graph read_edges(const Dataset& data, const ReadOptions& options, const Context& context,
                 Remarks& notes);

}  // namespace semisup
