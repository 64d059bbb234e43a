#pragma once

#include "model/level_counts.hpp"
#include "model/mixture.hpp"

namespace semisup {

/// Rows that lack the same numbers, under one covariance. Given row i's other numbers and that it
/// is of component c, the missing ones have the mean of_means.col(c) − of_rows.col(i).
struct GapPattern {
  arma::uvec missing;
  arma::uvec rows;
  std::size_t covariance;
  arma::mat conditional_covariance;
  arma::mat of_means;
  arma::mat of_rows;

  /// The covariance's components.
  arma::uvec run() const;
  /// For each row, the missing numbers' means, summed over those components by their `shares`.
  arma::mat expected(const arma::mat& shares) const;
};

/// What a mixture says of a block of rows. Missing numbers are marginalized.
struct MixtureScores {
  /// `centered` is in the mixture's coordinates, and `counts` is empty if it has no levels.
  MixtureScores(const Densities& densities, arma::mat centered, const LevelCounts& counts);

  /// `scores`, with no term left out.
  arma::mat whole(const Densities& densities) const;
  /// `numbers`, with each gap at its expected value under these posteriors.
  arma::mat completed(const arma::mat& posteriors) const;

  /// The numbers, with 0 in the gaps.
  arma::mat numbers;
  /// log π p(x), components × rows. If the densities are linear, it leaves out
  /// −½ (xᵀΣ⁻¹x + log |2πΣ|) of `numbers`.
  arma::mat scores;
  /// For Student's t, (ν + d) / (ν + squared distance): how much each row counts in each mean.
  arma::mat precisions;
  std::vector<GapPattern> gaps;
};

}  // namespace semisup
