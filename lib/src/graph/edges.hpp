#pragma once

#include <cstdint>
#include <functional>
#include <semisup/context.hpp>
#include <semisup/graph.hpp>
#include <vector>

namespace semisup {

struct Edge {
  std::uint32_t from;
  std::uint32_t to;
  /// A weight or a length.
  double value;
};

inline Edge edge_between(std::size_t from, std::size_t to, double value) {
  return {static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to), value};
}

/// The matrix that has each edge in both directions. Give a pair once, and no loop or zero.
arma::sp_mat symmetric_matrix(std::size_t nodes, const std::vector<Edge>& edges,
                              const Context& context);

/// The matrix with each stored entry replaced by change(row, column, value).
arma::sp_mat rescaled(const arma::sp_mat& matrix,
                      const std::function<double(std::size_t, std::size_t, double)>& change);

/// The sum of the weights at each node.
arma::vec degrees(const Graph& graph);

/// D^-½ W D^-½.
arma::sp_mat normalized_weights(const Graph& graph);

/// A hash of the contents, for cache keys.
std::uint64_t fingerprint(const Graph& graph);

}  // namespace semisup
