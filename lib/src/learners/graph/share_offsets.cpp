#include "learners/graph/share_offsets.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace semisup {
namespace {

/// A node that would change to a class if an offset moved by more than the margin.
struct ClassChange {
  double margin;
  std::size_t node;
  std::size_t to;
};

/// The shift that moves the nearest to `wanted` of the masses, halfway between two margins.
double shift_that_moves(std::vector<ClassChange>& changes, const arma::vec& masses, double wanted) {
  std::ranges::make_heap(changes, std::greater(), &ClassChange::margin);
  auto end = changes.end();
  while (end != changes.begin() && wanted > masses[changes.front().node] / 2) {
    wanted -= masses[changes.front().node];
    std::ranges::pop_heap(changes.begin(), end--, std::greater(), &ClassChange::margin);
  }
  if (end == changes.end()) return 0;
  return end == changes.begin() ? 2 * end->margin : (end->margin + changes.front().margin) / 2;
}

}  // namespace

// Coordinate ascent on the dual: each class in turn takes the offset that gives it its share.
arma::uvec assign_by_shares(const arma::mat& scores, const arma::vec& masses,
                            const arma::vec& shares, arma::vec& offsets) {
  constexpr int most_sweeps = 100;
  constexpr double near_enough = 1e-3;
  const arma::vec sizes = shares * arma::accu(masses);
  arma::uvec classes = arma::index_max(scores.each_col() + offsets, 0).t();
  const auto bid = [&](std::size_t k, std::size_t i) { return scores.at(k, i) + offsets[k]; };
  const auto leaving = [&](std::size_t k, std::size_t i) {
    ClassChange change{arma::datum::inf, i, k};
    for (std::size_t other = 0; other < scores.n_rows; ++other) {
      const double margin = bid(k, i) - bid(other, i);
      if (other != k && margin < change.margin) change = {margin, i, other};
    }
    return change;
  };

  std::vector<ClassChange> changes;
  bool moved = true;
  for (int sweep = 0; sweep < most_sweeps && std::exchange(moved, false); ++sweep) {
    for (std::size_t k = 0; k < scores.n_rows; ++k) {
      const double excess = arma::accu(masses(arma::find(classes == k))) - sizes[k];
      if (std::abs(excess) <= near_enough * sizes[k]) continue;
      changes.clear();
      for (std::size_t i = 0; i < classes.n_elem; ++i) {
        if ((classes[i] == k) != (excess > 0)) continue;
        const ClassChange change =
            excess > 0 ? leaving(k, i) : ClassChange{bid(classes[i], i) - bid(k, i), i, k};
        if (std::isfinite(change.margin)) changes.push_back(change);
      }
      const double shift = shift_that_moves(changes, masses, std::abs(excess));
      offsets[k] -= std::copysign(shift, excess);
      for (const ClassChange& change : changes) {
        if (change.margin >= shift) continue;
        classes[change.node] = change.to;
        moved = true;
      }
    }
  }
  return classes;
}

}  // namespace semisup
