#include "numeric/local_solve.hpp"

#include <cmath>
#include <span>
#include <unordered_map>

#include "numeric/view.hpp"

// Nonnegative sources have nonnegative solutions, so the solution for a sum of sources bounds each
// one's. One such guide, at the cost of one system, shows where a whole panel of them is
// negligible.

namespace semisup {
namespace {

/// Systems whose sources lie near each other.
struct SourcePanel {
  arma::uvec systems;
  /// The nodes at which any has a source, and the sources there.
  arma::uvec nodes;
  arma::mat sources;
  /// The residuals at x = source, which the tolerance is a share of.
  arma::vec first_residuals{};
};

arma::uvec nodes_with_sources(const arma::mat& sources) {
  return arma::find(arma::max(sources, 0));
}

/// For each row x of `values`, which is 0 but at `nodes`: the norm of M S x where `counts` is not
/// 0.
arma::vec inflow_norms(const GraphSystem& system, const arma::uvec& nodes, const arma::mat& values,
                       const arma::vec& counts) {
  std::unordered_map<std::size_t, std::size_t> places;
  std::vector<arma::vec> inflows;
  for (std::size_t i = 0; i < nodes.n_elem; ++i) {
    for_each_entry(system.matrix, nodes[i], [&](std::size_t j, double value) {
      if (counts[j] == 0) return;
      const auto [place, is_new] = places.try_emplace(j, inflows.size());
      if (is_new) inflows.emplace_back(values.n_rows);
      inflows[place->second] += std::sqrt(system.damping[j]) * value * values.col(i);
    });
  }
  arma::vec squares(values.n_rows);
  for (const arma::vec& inflow : inflows) squares += arma::square(inflow);
  return arma::sqrt(squares);
}

/// Neighbors have near numbers, so the systems are taken in the order of their strongest sources.
std::vector<SourcePanel> source_panels(const GraphSystem& system, const arma::mat& sources) {
  const arma::uvec nodes = nodes_with_sources(sources);
  const arma::mat given = sources.cols(nodes);
  const arma::uvec order = arma::stable_sort_index(arma::index_max(given, 1).eval());
  const Blocks blocks{sources.n_rows, GradientState::max_height};
  std::vector<SourcePanel> panels;
  for (std::size_t i = 0; i < blocks.count(); ++i) {
    const arma::uvec systems = order.subvec(blocks[i].begin, blocks[i].last());
    const arma::uvec own = nodes_with_sources(given.rows(systems));
    SourcePanel panel{systems, nodes(own), given(systems, own)};
    panel.first_residuals = inflow_norms(system, panel.nodes, panel.sources, system.damping);
    panels.push_back(std::move(panel));
  }
  return panels;
}

/// A row for each panel, in which each of its systems has a first residual of 1.
Solution guides_of(const GraphSystem& system, std::span<const SourcePanel> panels,
                   SolveLimits limits, const Context& context) {
  arma::mat sums(panels.size(), system.matrix.size());
  for (std::size_t i = 0; i < panels.size(); ++i) {
    arma::rowvec factors = panels[i].first_residuals.t();
    factors.transform([](double norm) { return norm > 0 ? 1 / norm : 0; });
    sums(arma::uvec{i}, panels[i].nodes) = factors * panels[i].sources;
  }
  limits.tolerance /= GradientState::max_height;
  return conjugate_gradients(system, std::move(sums), limits, context);
}

/// The panel's own nodes, and all but the guide's least values, which together have the given norm.
/// The residual at a node that is left out is at most the guide there.
arma::uvec region_of(const GraphSystem& system, const SourcePanel& panel, const arma::vec& guide,
                     double norm) {
  arma::vec squares = arma::square(guide) / (system.damping + least_damping);
  squares(panel.nodes).fill(arma::datum::inf);
  const arma::vec small = arma::sort(squares(arma::find(squares > 0 && squares < norm * norm)));
  const std::size_t dropped = arma::accu(arma::cumsum(small) <= norm * norm);
  return arma::find(squares >= (dropped < small.n_elem ? small[dropped] : norm * norm));
}

/// Solves the panel with x held at 0 outside the region, and measures the residual everywhere.
Solution solve_in_region(const GraphSystem& system, const SourcePanel& panel,
                         const arma::uvec& region, SolveLimits limits, const Context& context) {
  arma::uvec places(system.matrix.size(), arma::fill::value(region.n_elem));
  places(region) = sequence(region.n_elem);
  CompressedRows matrix;
  for (const std::size_t node : region) {
    for_each_entry(system.matrix, node, [&](std::size_t other, double value) {
      if (places[other] < region.n_elem) matrix.add(places[other], value);
    });
    matrix.end_row();
  }
  arma::mat sources(panel.systems.n_elem, region.n_elem);
  sources.cols(places(panel.nodes)) = panel.sources;
  Solution solution = conjugate_gradients({matrix, system.damping(region), system.roots(region)},
                                          std::move(sources), limits, context);
  arma::vec outside = system.damping;
  outside(region).zeros();
  const arma::vec leaks = inflow_norms(system, region, solution.values, outside);
  solution.residual =
      std::hypot(solution.residual, arma::max(leaks / (panel.first_residuals + 1e-300)));
  return solution;
}

}  // namespace

Solution solve_near_sources(const GraphSystem& system, arma::mat sources, SolveLimits limits,
                            const Context& context) {
  // With less, the first guide would be a notable part of all the work.
  const bool many = sources.n_rows >= 4 * GradientState::max_height && sources.n_elem >= 1e6;
  if (!many || sources.min() < 0 || sources.max() == 0) {
    return conjugate_gradients(system, std::move(sources), limits, context);
  }
  const std::vector<SourcePanel> panels = source_panels(system, sources);
  const SolveLimits half{limits.tolerance / 2, limits.max_iterations};
  const Solution trial = guides_of(system, std::span(panels).first(1), limits, context);
  if (!trial.converged ||
      2 * region_of(system, panels[0], trial.values.t(), half.tolerance).n_elem > sources.n_cols) {
    return conjugate_gradients(system, std::move(sources), limits, context);
  }
  const arma::mat guides =
      arma::join_rows(trial.values.t(),
                      guides_of(system, std::span(panels).subspan(1), limits, context).values.t());

  Solution all{.values = std::move(sources)};
  for (std::size_t i = 0; i < panels.size(); ++i) {
    if (panels[i].nodes.empty()) continue;
    arma::uvec region = region_of(system, panels[i], guides.col(i), half.tolerance);
    Solution part = solve_in_region(system, panels[i], region, half, context);
    // The guide has errors of its own.
    if (part.converged && part.residual > limits.tolerance) {
      region = sequence(guides.n_rows);
      part = solve_in_region(system, panels[i], region, limits, context);
    }
    all.values(panels[i].systems, region) = part.values;
    all.count_in(part);
  }
  return all;
}

}  // namespace semisup
