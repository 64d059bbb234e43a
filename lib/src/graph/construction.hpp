#pragma once

#include <semisup/neighbor_graph.hpp>
#include <semisup/summary.hpp>

#include "core/option_table.hpp"

namespace semisup {

/// With more distinct rows than this, a model keeps only a sample, unless it is told otherwise.
inline constexpr std::size_t many_rows = 100'000;

Context with_own_cache(Context context);

/// The default number of neighbors.
std::size_t usual_neighbors(std::size_t rows);

/// In the order of EdgeWeights.
const std::vector<std::string>& edge_weight_names();

/// Adds metric and search.
void add_search_options(OptionTable& table, Metric& metric, Search& search);

/// Adds graph, neighbors, radius, weights, width, metric, connect, search, probes and recall.
void add_graph_options(OptionTable& table, GraphOptions& options);

/// The graph of a problem, with a node for each row: `given` if there is one, else one built from
/// the features and cached. Fills in the options that it chooses, and adds its notes, figures and
/// time to the summary.
Graph graph_of(const Features& features, const std::optional<Graph>& given, GraphOptions& options,
               const Context& context, Summary& summary);

struct BridgedGraph {
  Graph whole;
  /// Without the bridges across gaps: those whose ends are not neighbors either way.
  Graph core;
};

/// The same as graph_of(), with its core. A built one has a node for each of distinct_rows(), and
/// is kept in the cache of `keeper`.
BridgedGraph bridged_graph_of(const Features& features, const std::optional<Graph>& given,
                              GraphOptions& options, const Context& context, Summary& summary,
                              const Context& keeper);

}  // namespace semisup
