#pragma once

#include <semisup/problem.hpp>

#include "graph/construction.hpp"
#include "graph/interpolator.hpp"
#include "graph/ordered_graph.hpp"

namespace semisup {

/// In a built graph, equal rows are one node; in a given one, each row is. A node's mass is the sum
/// of its rows' weights.
struct Nodes {
  /// For each row.
  arma::uvec node_of;
  arma::vec masses;
  bool is_built;

  /// How many links between copies of rows an edge stands for. A given edge links every pair. In a
  /// built graph the copies pair off, or a row with many would become a hub that rules its region.
  double links(std::size_t i, std::size_t j) const {
    return is_built ? std::min(masses[i], masses[j]) : masses[i] * masses[j];
  }
};

/// The graph that a method works on. Each edge is multiplied by its links().
struct NodeGraph : BridgedGraph, Nodes {};

/// `weights` may be empty. Fills in the options and the summary as graph_of() does.
NodeGraph node_graph(const Features& features, const std::optional<Graph>& given,
                     const arma::vec& weights, GraphOptions& options, const Context& context,
                     Summary& summary);

/// The same as the solvers take it.
struct OrderedNodeGraph : Nodes {
  std::shared_ptr<const OrderedGraph> whole{};
  std::shared_ptr<const OrderedGraph> core{};
  /// The core as it was made. Of a built graph on many rows it is not kept, to halve the memory.
  std::optional<Graph> plain_core{};
};

OrderedNodeGraph ordered_node_graph(const Problem& problem, GraphOptions& options,
                                    const Context& context, Summary& summary);

/// Adds model-rows.
void add_model_rows_option(OptionTable& table, GraphOptions& options);

/// What a model keeps, to carry the nodes' values to new rows.
struct SavedRows {
  Interpolator interpolator;
  /// One column for each of its rows.
  arma::mat values;
};

/// Stores the distinct rows of the `usable` nodes, or a sample if there are more than model-rows.
/// `strata` is empty, or numbers a group for each node, and a sample has some rows of every group.
SavedRows stored_rows(const Features& features, const Nodes& graph, const arma::mat& values,
                      const arma::uvec& usable, const arma::uvec& strata,
                      const GraphOptions& options, const Context& context, Summary& summary);

}  // namespace semisup
