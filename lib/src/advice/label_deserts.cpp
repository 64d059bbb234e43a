// A permutation test on the greatest cluster (Nichols and Holmes 2002). Each label sends mass along
// random walks. A node is dry if it gets much less than it does from labels placed at random, and a
// connected set of dry nodes is measured by their summed shortfall.

#include "advice/label_deserts.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "graph/components.hpp"
#include "graph/edges.hpp"
#include "numeric/conjugate_gradients.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The given labels count as the first.
constexpr std::size_t placings = 100;

/// placings × rows: 1 where a row has a label.
arma::mat label_placings(const Problem& problem, const arma::uvec& strata, std::uint64_t seed) {
  const arma::uvec labeled = problem.labels.labeled_rows();
  arma::uvec counts(strata.max() + 1);
  arma::mat placed(placings, strata.n_elem);
  for (const std::size_t row : labeled) {
    ++counts[strata[row]];
    placed(0, row) = 1;
  }
  const arma::uvec ids = problem.groups.empty() ? sequence(strata.n_elem) : problem.groups;
  const arma::uvec known = arma::unique(ids);
  arma::uvec sources = ids;
  sources.transform(
      [&](arma::uword id) { return std::ranges::lower_bound(known, id) - known.begin(); });
  Random random(seed, "label placings");
  for (std::size_t placing = 1; placing < placings; ++placing) {
    arma::uvec left = counts;
    const arma::uvec turns = random.permutation(known.n_elem)(sources);
    for (const std::size_t row : arma::stable_sort_index(turns).eval()) {
      if (left[strata[row]] == 0) continue;
      --left[strata[row]];
      placed(placing, row) = 1;
    }
  }
  return placed;
}

/// placings × rows: above 0 where a row is dry, and then by how many standard deviations.
arma::mat shortfalls(const Graph& graph, const arma::mat& placed, const Context& context) {
  constexpr double walk_goes_on = 0.97;
  constexpr double usual_deviations = 1.5;
  const arma::vec damping(graph.nodes(), arma::fill::value(walk_goes_on));
  const arma::vec roots = arma::sqrt(degrees(graph) + 1e-12);
  const CompressedRows walk = sparse_rows(normalized_weights(graph));
  arma::mat mass = conjugate_gradients({walk, damping, roots}, placed.each_row() / roots.t(),
                                       {1e-4, 200}, context)
                       .values;
  // Sums of a few large terms are skewed; their cube roots are about normal.
  mass.transform([](double value) { return std::cbrt(std::max(value, 0.0)); });
  const arma::rowvec deviations = arma::stddev(mass, 0, 0) + 1e-12;
  mass.each_row() -= arma::mean(mass, 0).eval();
  mass.each_row() /= deviations;
  return (-mass - usual_deviations) % (1 - placed);
}

}  // namespace

std::vector<arma::uvec> connected_parts(const Graph& graph, const arma::uvec& nodes) {
  if (nodes.empty()) return {};
  Components components(nodes.n_elem);
  for (std::size_t i = 0; i < nodes.n_elem; ++i) {
    for_each_entry(graph.weights(), nodes[i], [&](std::size_t next, double /*weight*/) {
      const auto* found = std::ranges::lower_bound(nodes, next);
      if (found != nodes.end() && *found == next) components.join(i, found - nodes.begin());
    });
  }
  std::vector<arma::uvec> parts = members_of(components.numbers(), components.count());
  for (arma::uvec& part : parts) part = nodes(part).eval();
  return parts;
}

std::vector<LabelDesert> label_deserts(const Problem& problem, const arma::uvec& strata,
                                       const Context& context) {
  const Graph& graph = *problem.graph;
  const arma::mat dry =
      shortfalls(graph, label_placings(problem, strata, context.seed), context).t();
  arma::vec greatest(placings);
  for (std::size_t placing = 0; placing < placings; ++placing) {
    const arma::vec own = dry.col(placing);
    for (const arma::uvec& part : connected_parts(graph, arma::find(own > 0))) {
      greatest[placing] = std::max(greatest[placing], arma::accu(own(part)));
    }
  }
  std::vector<LabelDesert> deserts;
  const arma::vec given = dry.col(0);
  for (const arma::uvec& part : connected_parts(graph, arma::find(given > 0))) {
    deserts.push_back({part, 1.0 * arma::accu(greatest >= arma::accu(given(part))) / placings});
  }
  return deserts;
}

}  // namespace semisup
