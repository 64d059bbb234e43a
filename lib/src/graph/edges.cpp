#include "graph/edges.hpp"

#include <algorithm>
#include <numeric>
#include <semisup/neighbor_graph.hpp>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/huge_pages.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

void sort_columns(arma::sp_mat& matrix, Block columns) {
  std::vector<std::pair<std::size_t, double>> column;
  for (std::size_t i = columns.begin; i < columns.end; ++i) {
    column.clear();
    for_each_entry(matrix, i, [&](std::size_t j, double value) { column.emplace_back(j, value); });
    std::ranges::sort(column, {}, &std::pair<std::size_t, double>::first);
    for (std::size_t at = matrix.col_ptrs[i]; const auto& [row, value] : column) {
      arma::access::rw(matrix.row_indices[at]) = row;
      arma::access::rw(matrix.values[at++]) = value;
    }
  }
}

}  // namespace

arma::sp_mat symmetric_matrix(std::size_t nodes, const std::vector<Edge>& edges,
                              const Context& context) {
  std::vector<std::size_t> next(nodes + 1);
  for (const Edge& edge : edges) {
    ++next[edge.from + 1];
    ++next[edge.to + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  // Armadillo's batch constructors sort all entries together, and hold several copies of them.
  arma::sp_mat matrix(nodes, nodes);
  matrix.mem_resize(2 * edges.size());
  arma::uword* rows = arma::access::rwp(matrix.row_indices);
  double* values = arma::access::rwp(matrix.values);
  prefer_huge_pages(rows, matrix.n_nonzero);
  prefer_huge_pages(values, matrix.n_nonzero);
  std::ranges::copy(next, arma::access::rwp(matrix.col_ptrs));
  // Each thread reads all the edges, and writes those of its own columns.
  parallel_for(context, Blocks{nodes, nodes / thread_count(context) + 4096}, [&](Block own) {
    const auto add = [&](std::size_t column, std::size_t row, double value) {
      if (column < own.begin || column >= own.end) return;
      rows[next[column]] = row;
      values[next[column]++] = value;
    };
    for (const auto& [from, to, value] : edges) {
      add(from, to, value);
      add(to, from, value);
    }
    sort_columns(matrix, own);
  });
  return matrix;
}

arma::vec degrees(const Graph& graph) {
  arma::vec sums(graph.nodes());
  for (std::size_t i = 0; i < graph.nodes(); ++i) {
    for_each_entry(graph.weights(), i, [&](std::size_t, double weight) { sums[i] += weight; });
  }
  return sums;
}

arma::sp_mat rescaled(const arma::sp_mat& matrix,
                      const std::function<double(std::size_t, std::size_t, double)>& change) {
  arma::vec values(matrix.n_nonzero);
  for (std::size_t column = 0, at = 0; column < matrix.n_cols; ++column) {
    for_each_entry(matrix, column, [&](std::size_t row, double value) {
      values[at++] = change(row, column, value);
    });
  }
  return {arma::uvec(matrix.row_indices, matrix.n_nonzero),
          arma::uvec(matrix.col_ptrs, matrix.n_cols + 1), values, matrix.n_rows, matrix.n_cols};
}

arma::sp_mat normalized_weights(const Graph& graph) {
  const arma::vec roots = arma::sqrt(degrees(graph));
  return rescaled(graph.weights(), [&](std::size_t i, std::size_t j, double weight) {
    return weight / (roots[i] * roots[j]);
  });
}

std::uint64_t fingerprint(const Graph& graph) { return hash(graph.weights()); }

arma::sp_mat laplacian(const Graph& graph, Laplacian kind) {
  const bool plain = kind == Laplacian::plain;
  arma::sp_mat diagonal(graph.nodes(), graph.nodes());
  diagonal.diag() = plain ? degrees(graph) : arma::vec(arma::sign(degrees(graph)));
  return diagonal - (plain ? graph.weights() : normalized_weights(graph));
}

double smoothness(const Graph& graph, const arma::mat& values, Laplacian kind) {
  if (values.n_cols != graph.nodes()) {
    fail("the values need one column for each of the {} nodes, but have {}", graph.nodes(),
         values.n_cols);
  }
  const arma::vec units = kind == Laplacian::plain ? arma::vec(graph.nodes(), arma::fill::ones)
                                                   : arma::vec(arma::sqrt(degrees(graph)));
  double sum = 0;
  for (std::size_t i = 0; i < graph.nodes(); ++i) {
    for_each_entry(graph.weights(), i, [&](std::size_t j, double weight) {
      sum += weight * arma::accu(arma::square(values.col(i) / units[i] - values.col(j) / units[j]));
    });
  }
  return sum / 2;
}

}  // namespace semisup
