#pragma once

#include <armadillo>
#include <cstddef>
#include <optional>
#include <semisup/context.hpp>
#include <semisup/export.hpp>
#include <semisup/features.hpp>
#include <semisup/graph.hpp>

namespace semisup {

/// Which pairs of rows get an edge.
enum class GraphKind {
  /// Either is among the other's nearest neighbors.
  knn,
  /// Each is among the other's nearest neighbors.
  mutual,
  /// They are at most `radius` apart.
  radius,
  /// Every pair. Memory grows with the square of the rows.
  full,
};

/// The weight of an edge of length d.
enum class EdgeWeights {
  /// exp(−4 d² / r²), with r a row's distance to its last neighbor, averaged over the two ends.
  /// In a knn graph an end that does not count the other among its neighbors adds 0.
  local,
  /// exp(−d² / width²).
  gaussian,
  binary,
};

enum class Metric {
  /// Cosine for sparse features of which over 90% are zero, as documents are; otherwise Euclidean.
  automatic,
  euclidean,
  /// The distance between rows scaled to unit length: √(2 − 2 cos).
  cosine,
};

enum class Search {
  /// Exact up to 20,000 rows, or 50,000 that are mostly zeros.
  automatic,
  exact,
  /// Looks only in the nearest cells of a partition, so that time grows as n log n.
  approximate,
};

/// How to make a graph from features. Equal rows count as one neighbor, none is its own, and
/// rows that tie for the last neighbor's place share it.
struct GraphOptions {
  GraphKind kind = GraphKind::knn;
  /// Unset: 10, or √rows if that is fewer.
  std::optional<std::size_t> neighbors{};
  /// Unset: the median distance of a row to its last neighbor.
  std::optional<double> radius{};
  EdgeWeights weights = EdgeWeights::local;
  /// Unset: half the median distance of a row to its last neighbor.
  std::optional<double> width{};
  Metric metric = Metric::automatic;
  /// Join the components by the edges of their minimum spanning tree.
  bool connect = true;
  Search search = Search::automatic;
  /// The cells, of about 128 rows each, in which an approximate search looks at first.
  std::size_t probes = 16;
  /// The most distinct rows that a model keeps for answering new ones. Unset: all up to 100,000,
  /// and a sample of 20,000 if there are more.
  std::optional<std::size_t> model_rows{};
  /// While an approximate search finds less than this share of a sample's true neighbors, it looks
  /// in up to 32 times as many cells, and then among neighbors' neighbors. A shortfall is a
  /// warning.
  double recall = 0.9;
};

/// The graph that the graph methods would build, with a node for each row. They make equal rows one
/// node; here those are linked to each other, and share that node's edges. It is kept in the
/// context's cache.
SEMISUP_API Graph build_graph(const Features& features, const GraphOptions& options = {},
                              const Context& context = {});

/// With W the weights and D their sums at each node.
enum class Laplacian {
  /// D − W.
  plain,
  /// I − D^-½ W D^-½, with 0 for a node that has no edge.
  normalized,
};

SEMISUP_API arma::sp_mat laplacian(const Graph& graph, Laplacian kind = Laplacian::plain);

/// fᵀLf, summed over the functions f in `values`, which has one column for each node. For the plain
/// Laplacian that is ½ Σ w_ij ‖f_i − f_j‖².
SEMISUP_API double smoothness(const Graph& graph, const arma::mat& values,
                              Laplacian kind = Laplacian::plain);

}  // namespace semisup
