#pragma once

#include <memory>
#include <semisup/graph.hpp>

#include "numeric/sparse.hpp"

namespace semisup {

/// A graph as the solvers take it. Its nodes are renumbered so that each component is one run of
/// them, and so that neighbors lie near each other in memory.
struct OrderedGraph {
  /// The row at each place, and the place of each row.
  arma::uvec rows;
  arma::uvec places;
  std::vector<Block> components;
  /// S = D^-½ W D^-½, by place.
  CompressedRows normalized;
  /// D, by row.
  arma::vec degrees;

  arma::uvec rows_of(Block component) const {
    return rows.subvec(component.begin, component.last());
  }
};

/// Cached.
std::shared_ptr<const OrderedGraph> ordered(const Graph& graph, const Context& context);

/// The graph that was ordered, but for rounding.
Graph unordered(const OrderedGraph& graph, const Context& context);

}  // namespace semisup
