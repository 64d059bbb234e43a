#include "graph/spanning_tree.hpp"

#include "core/random.hpp"
#include "graph/neighbors.hpp"
#include "graph/search/copies.hpp"
#include "graph/search/metric.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// Kruskal's step: the shortest offers that join components go into the tree.
void join_shortest(std::vector<Edge> offers, Components& components, std::vector<Edge>& tree) {
  std::ranges::stable_sort(offers, {}, &Edge::value);
  std::ranges::copy_if(offers, std::back_inserter(tree),
                       [&](const Edge& edge) { return components.join(edge.from, edge.to); });
}

/// `neighbors` is a table over the given rows.
std::vector<Edge> crossing_edges(const Neighbors& neighbors, const arma::uvec& rows,
                                 const arma::uvec& component_of) {
  std::vector<Edge> edges;
  for (std::size_t at = 0; at < neighbors.rows.n_elem; ++at) {
    const Edge edge = edge_between(rows[at / neighbors.rows.n_rows], rows[neighbors.rows[at]],
                                   neighbors.distances[at]);
    if (component_of[edge.from] != component_of[edge.to]) edges.push_back(edge);
  }
  return edges;
}

/// Of each component, at least one row and otherwise its share of `total`.
arma::uvec sample_of_components(Components& components, std::size_t total) {
  const arma::uvec numbers = components.numbers();
  Random random(0, "bridges");
  std::vector<arma::uword> sample;
  for (const arma::uvec& members : members_of(numbers, components.count())) {
    for (const std::size_t i :
         random.sample(members.n_elem, 1 + total * members.n_elem / numbers.n_elem)) {
      sample.push_back(members[i]);
    }
  }
  return {sample};
}

/// Joins each point to its first copy, and returns the positions of those. Point i is rows[i].
arma::uvec join_copies(const Features& points, const arma::uvec& rows, Components& components,
                       std::vector<Edge>& tree) {
  const arma::uvec firsts = rows(first_copies(points));
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    if (components.join(firsts[i], rows[i])) tree.push_back(edge_between(firsts[i], rows[i], 0));
  }
  return arma::find(firsts == rows);
}

/// Borůvka's step among the stored rows: the shortest edge out of each component but the largest.
std::vector<Edge> shortest_ways_out(const NeighborIndex& index, const Features& stored,
                                    const arma::uvec& rows, Components& components,
                                    const Context& context) {
  const arma::uvec groups = components.numbers()(rows);
  arma::uvec sizes(components.count());
  for (const std::size_t group : groups) ++sizes[group];
  const arma::uvec askers = arma::find(groups != sizes.index_max());
  const auto stored_groups = arma::conv_to<std::vector<std::uint32_t>>::from(groups);
  const auto asker_groups = arma::conv_to<std::vector<std::uint32_t>>::from(groups(askers));

  std::vector<Neighbor> nearest(askers.n_elem);
  index.search(stored.select(askers),
               {.count = 1, .stored_groups = stored_groups, .query_groups = asker_groups}, context,
               [&](std::size_t i, std::span<const Neighbor> found) { nearest[i] = found.front(); });

  std::vector<Edge> best(components.count(), {0, 0, arma::datum::inf});
  for (std::size_t i = 0; i < askers.n_elem; ++i) {
    Edge& edge = best[asker_groups[i]];
    if (nearest[i].distance * (1 + tie_tolerance) < edge.value) {
      edge = edge_between(rows[askers[i]], rows[nearest[i].row], nearest[i].distance);
    }
  }
  return best;
}

}  // namespace

std::vector<Edge> spanning_edges(const Features& features, const Neighbors& known,
                                 Components components, const GraphOptions& options,
                                 const Context& context) {
  constexpr std::size_t sample_size = 4096;
  std::vector<Edge> tree;
  arma::uvec rows = sequence(features.rows());
  if (options.search == Search::approximate) {
    join_shortest(crossing_edges(known, rows, components.numbers()), components, tree);
    while (components.count() > sample_size) {
      rows = sample_of_components(components, 0);
      const Neighbors near =
          NeighborIndex(features.select(rows), options).nearest_others(4, context);
      join_shortest(crossing_edges(near, rows, components.numbers()), components, tree);
    }
    rows = sample_of_components(components, sample_size);
  }
  Features stored = metric_points(features.select(rows), options.metric, mostly_zeros(features));
  const arma::uvec distinct = join_copies(stored, rows, components, tree);
  stored = stored.select(distinct);
  rows = rows(distinct).eval();
  const NeighborIndex index(stored, {.metric = Metric::euclidean, .search = Search::exact});
  while (components.count() > 1) {
    join_shortest(shortest_ways_out(index, stored, rows, components, context), components, tree);
  }
  return tree;
}

}  // namespace semisup
