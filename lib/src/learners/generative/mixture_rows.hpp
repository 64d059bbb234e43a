#pragma once

#include <memory>

#include "data/row_source.hpp"
#include "model/mixture_parts.hpp"

namespace semisup {

/// Some rows in a mixture's coordinates, with one column for each.
struct RowBlock {
  arma::mat centered;
  LevelCounts counts;
  /// −1 for none.
  arma::Col<int> labels;
  arma::vec weights;

  RowBlock select(const arma::uvec& rows) const;
};

/// The rows that a mixture is fitted to, split into its parts.
struct MixtureRows {
  MixtureParts parts;
  std::shared_ptr<const RowSource> numbers;
  /// Only rows in memory have any.
  LevelCounts counts{};
  /// As in Problem.
  arma::vec shares{};
  arma::uvec groups{};
  /// How many of the parts' multinomials only say whether a cell is empty.
  std::size_t gap_marks = 0;

  /// With `normal_scores`, skewed numbers are mapped. The second refers to `source`.
  static MixtureRows of(const Problem& problem, bool normal_scores, const Context& context);
  static MixtureRows of(const RowSource& source, bool normal_scores, const Context& context);

  RowBlock block(Block rows, const Context& context) const;
  double total_weight() const { return numbers->total_weight(); }
  /// Σ x xᵀ of the blocks' centered numbers, with 0 in the gaps.
  arma::mat scatter(const Context& context) const;

  /// As RowSource::thinned(), or the same rows if they are few.
  MixtureRows thinned(const Context& context, double enough = 8192) const;
  /// With the numbers' leading principal components in their place.
  MixtureRows reduced(std::size_t rank, const Context& context) const;
  /// The same rows with other numbers, which are in memory.
  MixtureRows with_numbers(Features other) const;
  /// A copy of such few rows' numbers.
  arma::mat all_numbers() const;
  /// Such few rows as a problem, whose features are the numbers and then the counts.
  Problem problem() const;
};

}  // namespace semisup
