#pragma once

#include <armadillo>

#include "core/parallel.hpp"

namespace semisup {

/// How often some rows have each level of a mixture: levels × rows, or nothing if it has no levels.
/// Most rows have the `usual` levels, such as that a cell is not empty, so only the differences
/// from those are stored.
struct LevelCounts {
  arma::sp_mat differences{};
  arma::uvec usual{};

  bool empty() const { return differences.n_rows == 0; }
  LevelCounts select(const arma::uvec& rows) const;
  LevelCounts range(Block rows) const;
  arma::sp_mat whole() const;

  /// scores += log_rates · counts, and tallies += posteriors · countsᵀ.
  void add_scores(const arma::mat& log_rates, arma::mat& scores) const;
  void add_tallies(const arma::mat& posteriors, arma::mat& tallies) const;
};

}  // namespace semisup
