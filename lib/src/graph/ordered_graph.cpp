#include "graph/ordered_graph.hpp"

#include <array>
#include <utility>

#include "core/cache.hpp"
#include "core/huge_pages.hpp"
#include "graph/edges.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// Always places the node that has the most placed neighbors (Tarjan and Yannakakis's maximum
/// cardinality search). That finishes one cluster before the next, where a breadth-first search
/// would soon be in all of them, and so outgrow any cache.
void order_nodes(const Graph& graph, OrderedGraph& result) {
  constexpr std::uint8_t placed = 32;
  std::vector<std::uint8_t> links(graph.nodes());
  // A node waits under each count of links that it has had, and so is met at its highest first.
  std::array<std::vector<std::uint32_t>, placed> waiting;
  std::vector<arma::uword> order;
  for (std::size_t first = 0; first < graph.nodes(); ++first) {
    if (links[first] == placed) continue;
    const std::size_t begin = order.size();
    waiting[0].push_back(first);
    for (int most = 0; most >= 0;) {
      if (waiting[most].empty()) {
        --most;
        continue;
      }
      const std::size_t node = waiting[most].back();
      waiting[most].pop_back();
      if (std::exchange(links[node], placed) == placed) continue;
      order.push_back(node);
      for_each_entry(graph.weights(), node, [&](std::size_t next, double) {
        if (links[next] + 1 >= placed) return;
        waiting[++links[next]].push_back(next);
        most = std::max<int>(most, links[next]);
      });
    }
    result.components.push_back({begin, order.size()});
  }
  result.rows = arma::uvec(order);
  result.places.set_size(graph.nodes());
  result.places(result.rows) = sequence(graph.nodes());
}

OrderedGraph order_graph(const Graph& graph, const Context& context) {
  OrderedGraph result;
  order_nodes(graph, result);
  result.degrees = degrees(graph);
  const arma::vec roots = arma::sqrt(result.degrees(result.rows));
  const arma::sp_mat& weights = graph.weights();
  CompressedRows& matrix = result.normalized;
  for (const std::size_t row : result.rows) {
    matrix.starts.push_back(matrix.starts.back() + weights.col_ptrs[row + 1] -
                            weights.col_ptrs[row]);
  }
  reserve_huge(matrix.columns, weights.n_nonzero);
  reserve_huge(matrix.values, weights.n_nonzero);
  matrix.columns.resize(weights.n_nonzero);
  matrix.values.resize(weights.n_nonzero);
  parallel_for(context, node_blocks(matrix), [&](Block block) {
    for (std::size_t i = block.begin, at = matrix.starts[i]; i < block.end; ++i) {
      for_each_entry(weights, result.rows[i], [&](std::size_t row, double weight) {
        const std::size_t j = result.places[row];
        matrix.columns[at] = j;
        matrix.values[at++] = weight / (roots[i] * roots[j]);
      });
    }
  });
  return result;
}

}  // namespace

std::shared_ptr<const OrderedGraph> ordered(const Graph& graph, const Context& context) {
  return cached<OrderedGraph>(context, std::to_string(fingerprint(graph)),
                              [&] { return order_graph(graph, context); });
}

Graph unordered(const OrderedGraph& graph, const Context& context) {
  const arma::vec roots = arma::sqrt(graph.degrees(graph.rows));
  std::vector<Edge> edges;
  edges.reserve(graph.normalized.values.size() / 2);
  for (std::size_t i = 0; i < roots.n_elem; ++i) {
    for_each_entry(graph.normalized, i, [&](std::size_t j, double value) {
      if (i < j)
        edges.push_back(edge_between(graph.rows[i], graph.rows[j], value * roots[i] * roots[j]));
    });
  }
  return Graph(symmetric_matrix(roots.n_elem, edges, context));
}

}  // namespace semisup
