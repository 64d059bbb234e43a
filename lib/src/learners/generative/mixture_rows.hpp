#pragma once

#include <memory>

#include "data/row_source.hpp"
#include "model/mixture_parts.hpp"

namespace semisup {

/// Some rows in a mixture's coordinates, with one column for each.
struct RowBlock {
  arma::mat centered;
  arma::sp_mat counts;
  /// −1 for none.
  arma::Col<int> labels;
  arma::vec weights;

  RowBlock select(const arma::uvec& rows) const;
};

/// The rows that a mixture is fitted to, split into its parts.
struct MixtureRows {
  MixtureParts parts;
  std::shared_ptr<const RowSource> numbers;
  /// levels × rows. Only rows in memory have any.
  arma::sp_mat counts{};
  /// As in Problem.
  arma::vec shares{};

  /// With `normal_scores`, skewed numbers are mapped. The second refers to `source`.
  static MixtureRows of(const Problem& problem, bool normal_scores, const Context& context);
  static MixtureRows of(const RowSource& source, bool normal_scores, const Context& context);

  RowBlock block(Block rows, const Context& context) const;
  /// The whole team's.
  double total_weight() const;
  /// Σ x xᵀ of the blocks' centered numbers, with 0 in the gaps.
  arma::mat scatter(const Context& context) const;

  /// The same rows if they are few. Otherwise some thousands of them, in every member's memory,
  /// weighted to stand for all.
  MixtureRows thinned(const Context& context) const;
};

/// Long enough to repay the kernel's setup, which is about the work of a few rows.
inline constexpr std::size_t moment_block_rows = 1024;

/// Σ weight · x xᵀ, with 0 in the gaps.
arma::mat weighted_scatter(arma::mat centered, const arma::vec& weights);

}  // namespace semisup
