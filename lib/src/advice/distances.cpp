#include "advice/distances.hpp"

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "data/products.hpp"
#include "model/row_space.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The steps from the nearest source to each of `rows`. A label says little about rows that are
/// several steps away, so the search ends there, and all farther rows count as equally far.
arma::fvec steps_from(const arma::uvec& sources, const Graph& graph, const arma::uvec& rows) {
  constexpr std::size_t horizon = 4;
  std::vector<bool> seen(graph.nodes());
  std::vector<std::size_t> frontier(sources.begin(), sources.end());
  for (const std::size_t node : frontier) seen[node] = true;
  arma::fvec steps(rows.n_elem);
  for (std::size_t step = 1;; ++step) {
    for (std::size_t i = 0; i < rows.n_elem; ++i) steps[i] += seen[rows[i]] ? 0 : 1;
    if (step == horizon) return steps;
    for (const std::size_t node : std::exchange(frontier, {})) {
      for_each_entry(graph.weights(), node, [&](std::size_t next, double /*weight*/) {
        if (!seen[next]) frontier.push_back(next);
        seen[next] = true;
      });
    }
  }
}

}  // namespace

Distances distances_among(const Problem& problem, const arma::uvec& rows, const Context& context) {
  if (problem.features.dimensions() == 0 && !problem.graph)
    return distances_among(problem.with_features(problem.votes.cast()), rows, context);
  require_memory(4.0 * rows.n_elem * rows.n_elem, "choosing rows to label", "ask for fewer");
  const arma::uvec labeled = problem.labels.labeled_rows();
  Distances distances{arma::fmat(rows.n_elem, rows.n_elem), arma::fvec(rows.n_elem)};
  if (problem.graph) {
    distances.to_label = steps_from(labeled, *problem.graph, rows);
    parallel_for(context, rows.n_elem, [&](std::size_t i) {
      distances.between.col(i) = steps_from({rows[i]}, *problem.graph, rows);
    });
    return distances;
  }
  const RowSpace space = RowSpace::of(problem, arma::join_cols(rows, labeled), context);
  const Features chosen = space(problem.features.select(rows), context);
  const Features labels =
      labeled.empty() ? Features() : space(problem.features.select(labeled), context);
  const double unit = std::pow(column_statistics(chosen, context).spread(), 2);
  distances.to_label.fill(arma::fdatum::inf);
  parallel_for(context, Blocks{rows.n_elem, 256}, [&](Block block) {
    const Features some = row_range(chosen, block.begin, block.end);
    distances.between.cols(block.begin, block.last()) =
        arma::conv_to<arma::fmat>::from(squared_distances(chosen, some) / unit);
    if (labeled.empty()) return;
    distances.to_label.subvec(block.begin, block.last()) =
        arma::conv_to<arma::fvec>::from(arma::min(squared_distances(labels, some), 0) / unit);
  });
  return distances;
}

}  // namespace semisup
