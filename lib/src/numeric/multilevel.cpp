#include "numeric/multilevel.hpp"

#include <cmath>
#include <numeric>

#include "numeric/view.hpp"

namespace semisup {
namespace {

constexpr std::uint32_t no_group = std::numeric_limits<std::uint32_t>::max();

/// A Laplacian plus a diagonal. In this form merging nodes only adds, so nothing cancels.
struct GroundedGraph {
  CompressedRows edges;
  /// What each node's diagonal has beyond its edges.
  std::vector<double> grounds;

  std::vector<double> diagonal() const {
    std::vector<double> sums = grounds;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      for_each_entry(edges, i, [&](std::size_t, double weight) { sums[i] += weight; });
    }
    return sums;
  }
};

/// D^½ (M⁻¹ − S) D^½ among the nodes that are not fixed.
GroundedGraph grounded_graph(const GraphSystem& system) {
  GroundedGraph graph;
  graph.edges.columns.reserve(system.matrix.columns.size());
  graph.edges.values.reserve(system.matrix.values.size());
  const auto is_free = [&](std::size_t i) { return system.damping[i] > least_damping; };
  for (std::size_t i = 0; i < system.matrix.size(); ++i) {
    const double diagonal = is_free(i) ? system.roots[i] * system.roots[i] / system.damping[i] : 0;
    double ground = diagonal;
    for_each_entry(system.matrix, i, [&](std::size_t j, double value) {
      const double weight = value * (system.roots[i] * system.roots[j]);
      if (!is_free(i) || !is_free(j) || weight == 0) return;
      graph.edges.add(j, weight);
      ground -= weight;
    });
    graph.edges.end_row();
    graph.grounds.push_back(ground > 1e-13 * diagonal ? ground : 0);  // less is rounding
  }
  return graph;
}

struct Grouping {
  std::vector<std::uint32_t> group_of;
  std::size_t count = 0;

  /// A row for each group, with a 1 for each member.
  CompressedRows members() const {
    CompressedRows rows{std::vector<std::size_t>(count + 1)};
    for (const std::size_t group : group_of) {
      if (group != no_group) ++rows.starts[group + 1];
    }
    std::partial_sum(rows.starts.begin(), rows.starts.end(), rows.starts.begin());
    rows.columns.resize(rows.starts.back());
    rows.values.assign(rows.starts.back(), 1);
    std::vector<std::size_t> next = rows.starts;
    for (std::size_t i = 0; i < group_of.size(); ++i) {
      if (group_of[i] != no_group) rows.columns[next[group_of[i]]++] = i;
    }
    return rows;
  }

  std::vector<double> sums(const std::vector<double>& values) const {
    std::vector<double> totals(count);
    for (std::size_t i = 0; i < group_of.size(); ++i) {
      if (group_of[i] != no_group) totals[group_of[i]] += values[i];
    }
    return totals;
  }
};

/// Pairs each node with the free neighbor that holds it most tightly, relative to their `sizes`.
/// If that tie is under half its best, it joins the best's group. A node that is mostly ground
/// gets no group, since Jacobi steps alone settle it.
Grouping pair_nodes(const GroundedGraph& graph, const std::vector<double>& sizes) {
  Grouping pairs{std::vector(sizes.size(), no_group)};
  const auto is_settled = [&](std::size_t i) { return graph.grounds[i] >= 0.8 * sizes[i]; };
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (pairs.group_of[i] != no_group || is_settled(i)) continue;
    std::pair<double, std::size_t> best_free{0, i};
    std::pair<double, std::size_t> best_taken{0, i};
    for_each_entry(graph.edges, i, [&](std::size_t j, double weight) {
      auto& best = pairs.group_of[j] == no_group ? best_free : best_taken;
      const double tie = weight / sizes[i] + weight / sizes[j];
      if (tie > best.first && !is_settled(j)) best = {tie, j};
    });
    if (best_taken.first > 2 * best_free.first) {
      pairs.group_of[i] = pairs.group_of[best_taken.second];
    } else {
      pairs.group_of[i] = pairs.group_of[best_free.second] = pairs.count++;
    }
  }
  return pairs;
}

/// Pᵀ A P, where P gives each node its group's value, and 0 if it has no group.
GroundedGraph merged_graph(const GroundedGraph& graph, const Grouping& groups) {
  GroundedGraph coarse{{}, groups.sums(graph.grounds)};
  const CompressedRows members = groups.members();
  // One past the place of the latest edge to each group.
  std::vector<std::size_t> ends(groups.count);
  for (std::size_t group = 0; group < groups.count; ++group) {
    for_each_entry(members, group, [&](std::size_t i, double) {
      for_each_entry(graph.edges, i, [&](std::size_t j, double weight) {
        const std::size_t other = groups.group_of[j];
        if (other == group) return;
        if (other == no_group) {
          coarse.grounds[group] += weight;
        } else if (ends[other] > coarse.edges.starts.back()) {
          coarse.edges.values[ends[other] - 1] += weight;
        } else {
          coarse.edges.add(other, weight);
          ends[other] = coarse.edges.values.size();
        }
      });
    });
    coarse.edges.end_row();
  }
  return coarse;
}

/// Pairs of pairs.
std::pair<Grouping, GroundedGraph> coarsened(const GroundedGraph& graph,
                                             const std::vector<double>& diagonal) {
  Grouping groups = pair_nodes(graph, diagonal);
  const GroundedGraph halved = merged_graph(graph, groups);
  const Grouping second = pair_nodes(halved, groups.sums(diagonal));
  for (std::uint32_t& group : groups.group_of) {
    if (group != no_group) group = second.group_of[group];
  }
  groups.count = second.count;
  return {std::move(groups), merged_graph(halved, second)};
}

/// Replaces each entry by change(row, column, value).
template <class Change>
CompressedRows with_entries(CompressedRows matrix, const Change& change) {
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for (std::size_t at = matrix.starts[i]; at < matrix.starts[i + 1]; ++at) {
      matrix.values[at] = change(i, matrix.columns[at], matrix.values[at]);
    }
  }
  return matrix;
}

}  // namespace

Multilevel::Multilevel(const GraphSystem& system) : scales_(arma::sqrt(system.damping)) {
  GroundedGraph graph = grounded_graph(system);
  std::vector<double> diagonal = graph.diagonal();
  // Each node is merged with another, loses its edges or has no group, so this ends.
  while (!diagonal.empty()) {
    auto [groups, coarse] = coarsened(graph, diagonal);
    const arma::vec roots = arma::sqrt(arma::vec(diagonal));
    diagonal = coarse.diagonal();
    // A group with no diagonal is a whole component of a singular system: its value is free.
    const auto part = [&](std::size_t group, std::size_t node, double = 1) {
      return diagonal[group] > 0 ? roots[node] / std::sqrt(diagonal[group]) : 0;
    };
    Level level{with_entries(std::move(graph.edges),
                             [&](std::size_t i, std::size_t j, double weight) {
                               return weight / (roots[i] * roots[j]);
                             }),
                with_entries(groups.members(), part),
                {}};
    for (std::size_t node = 0; const std::size_t group : groups.group_of) {
      if (group != no_group) level.from_coarse.add(group, part(group, node));
      level.from_coarse.end_row();
      ++node;
    }
    levels_.push_back(std::move(level));
    graph = std::move(coarse);
  }
}

Multilevel::Workspace Multilevel::workspace(std::size_t height) const {
  Workspace room;
  for (const Level& level : levels_) {
    const arma::mat coarse(height, level.to_coarse.size());
    room.push_back({arma::mat(height, level.matrix.size()), coarse, coarse});
  }
  return room;
}

void Multilevel::apply(const arma::mat& residuals, arma::mat& corrections, Workspace& room,
                       const Context& context) const {
  const auto scale = [&](const arma::mat& from, const auto& factor_of) {
    parallel_for(context, node_blocks(levels_.front().matrix), [&](Block block) {
      for (std::size_t i = block.begin; i < block.end; ++i) {
        const double factor = factor_of(scales_[i]);
        const double* in = from.colptr(i);
        double* out = corrections.colptr(i);
#pragma omp simd
        for (std::size_t k = 0; k < from.n_rows; ++k) out[k] = factor * in[k];
      }
    });
  };
  scale(residuals, [](double root) { return root * root > least_damping ? 1 / root : 0; });
  cycle(0, corrections, room, context);
  scale(corrections, std::identity());
}

// Turns residuals r into corrections, in place.
void Multilevel::cycle(std::size_t depth, arma::mat& values, Workspace& room,
                       const Context& context) const {
  constexpr double step = 0.9;  // Jacobi's; at 1 a bipartite graph's error would only change sign
  const Level& level = levels_[depth];
  auto& [fine, coarse, again] = room[depth];
  blend_into(fine, level.matrix, {step, 1 - step}, values, context);  // the residual of step · r
  blend_into(coarse, level.to_coarse, {}, fine, context);

  // A second visit keeps the levels' errors from piling up, and is made where it is cheap. Groups
  // with one value each are too stiff, so their correction is stretched (Braess 1995). After two
  // visits, any stretch below 2 leaves the map positive.
  double stretch = 1;
  if (depth + 1 < levels_.size()) {
    const CompressedRows& next = levels_[depth + 1].matrix;
    const bool twice = 3 * next.values.size() < level.matrix.values.size();
    if (twice) again = coarse;
    cycle(depth + 1, coarse, room, context);
    if (twice) {
      blend_into(again, next, {1, -1, 1}, coarse, context);
      cycle(depth + 1, again, room, context);
      coarse += again;
      stretch = 1.6;
    }
  }
  if (coarse.empty()) {
    fine = step * values;
  } else {
    parallel_for(context, node_blocks(level.matrix), [&](Block block) {
      columns_of(fine, block) = columns_of(values, block);
      blend_product(level.from_coarse, {stretch, 0, step}, fine.n_rows, coarse.memptr(),
                    fine.colptr(block.begin), block.begin, block.end);
    });
  }
  blend_into(values, level.matrix, {step, 1 - step, step}, fine, context);
}

}  // namespace semisup
