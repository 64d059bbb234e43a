#include "report/row_map.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "data/pca.hpp"
#include "data/scaling.hpp"
#include "numeric/view.hpp"

namespace semisup::report {
namespace {

constexpr std::size_t mapped_rows = 3000;

/// Pairs of places in a sample that belong near each other.
using Links = std::vector<std::pair<std::size_t, std::size_t>>;

/// Breadth first from the wanted rows, since a random sample of nodes would have few links.
arma::uvec connected_sample(const Graph& graph, const arma::uvec& wanted) {
  std::set<arma::uword> taken(wanted.begin(), wanted.end());
  std::vector<arma::uword> queue(taken.begin(), taken.end());
  const auto take = [&](std::size_t node, double /*weight*/) {
    if (taken.size() < mapped_rows && taken.insert(node).second) queue.push_back(node);
  };
  for (std::size_t next = 0, node = 0; taken.size() < std::min(mapped_rows, graph.nodes());) {
    next < queue.size() ? for_each_entry(graph.weights(), queue[next++], take) : take(node++, 0);
  }
  return std::vector<arma::uword>(taken.begin(), taken.end());
}

Links graph_links(const Graph& graph, const arma::uvec& rows) {
  Links links;
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    for_each_entry(graph.weights(), rows[i], [&](std::size_t other, double /*weight*/) {
      const auto* found = std::ranges::lower_bound(rows, other);
      if (found != rows.end() && *found == other) links.emplace_back(i, found - rows.begin());
    });
  }
  return links;
}

Links nearest_links(const arma::mat& points) {
  const std::size_t count = std::min<std::size_t>(10, points.n_cols / 4 + 1);
  const arma::vec norms = arma::sum(arma::square(points)).t();
  std::vector<std::size_t> order(points.n_cols);
  Links links;
  for (std::size_t i = 0; i < points.n_cols; ++i) {
    arma::vec distances = norms - 2 * points.t() * points.col(i);
    distances[i] = arma::datum::inf;
    std::iota(order.begin(), order.end(), 0);
    std::ranges::partial_sort(order, order.begin() + count, {},
                              [&](std::size_t j) { return std::pair(distances[j], j); });
    for (std::size_t rank = 0; rank < count; ++rank) links.emplace_back(i, order[rank]);
  }
  return links;
}

/// As LargeVis and UMAP do: with the similarity 1 / (1 + d²), each link pulls its ends together,
/// and pushes one of them away from a few random rows.
void relax(arma::mat& places, const Links& links, Random& random, const Context& context) {
  constexpr std::size_t steps_per_row = 1500;
  constexpr std::size_t pushes = 5;
  const std::size_t steps = links.empty() ? 0 : steps_per_row * places.n_cols;
  for (std::size_t step = 0; step < steps; ++step) {
    if (step % 65536 == 0) check_stop(context);
    const double rate = 1 - static_cast<double>(step) / steps;
    const auto move = [&](std::size_t from, std::size_t to, bool pull) {
      double* own = places.colptr(from);
      const double dx = places.at(0, to) - own[0];
      const double dy = places.at(1, to) - own[1];
      const double square = dx * dx + dy * dy;
      const double force = (pull ? 2 : -2 / (square + 0.01)) / (1 + square);
      own[0] += rate * std::clamp(force * dx, -4.0, 4.0) / 2;
      own[1] += rate * std::clamp(force * dy, -4.0, 4.0) / 2;
    };
    const auto [a, b] = links[random.below(links.size())];
    move(a, b, true);
    move(b, a, true);
    for (std::size_t push = 0; push < pushes; ++push) move(a, random.below(places.n_cols), false);
  }
}

void fit_unit_square(arma::mat& places) {
  places.each_row([](arma::rowvec& axis) {
    const double span = axis.max() - axis.min();
    axis = span > 0 ? arma::rowvec((axis - axis.min()) / span) : arma::rowvec(0 * axis + 0.5);
  });
}

}  // namespace

RowMap map_rows(const Problem& problem, const arma::uvec& wanted, const Context& context) {
  if (problem.features.dimensions() == 0 && !problem.graph)
    return map_rows(problem.with_features(problem.votes.cast()), wanted, context);
  Random random(context.seed, "map");
  RowMap map{.rows = problem.graph
                         ? connected_sample(*problem.graph, wanted)
                         : arma::uvec(arma::unique(arma::join_cols(
                               wanted, random.sample(problem.labels.rows(), mapped_rows)))),
             .literal = problem.features.dimensions() == 2};
  map.places = random.normal(2, map.rows.n_elem);
  const Features sample = problem.features.select(map.rows);
  if (map.literal) {
    map.places = to_dense(scaled(sample, false, context).features);
  } else if (problem.graph) {
    relax(map.places, graph_links(*problem.graph, map.rows), random, context);
  } else {
    const Features prepared = scaled(sample, units_differ(sample, context), context).features;
    const arma::mat points = principal_components(prepared, 30, context).features.dense();
    // Starting from the principal components keeps the clusters' rough arrangement.
    const std::size_t leading = std::min<std::size_t>(2, points.n_rows);
    const double spread = arma::stddev(points.row(0));
    map.places *= 0.01;
    if (spread > 0) map.places.head_rows(leading) += 5 / spread * points.head_rows(leading);
    relax(map.places, nearest_links(points), random, context);
  }
  fit_unit_square(map.places);
  return map;
}

}  // namespace semisup::report
