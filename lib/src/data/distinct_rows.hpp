#pragma once

#include <memory>
#include <semisup/context.hpp>
#include <semisup/features.hpp>

namespace semisup {

/// A table's rows with the equal ones merged. Their order looks random, but follows from their
/// values alone, so nothing that is computed from them depends on the order of the table.
struct DistinctRows {
  /// One row for each set of equal ones.
  arma::uvec rows;
  /// For each row of the table, the number of its set.
  arma::uvec numbers;

  /// The features must hold no NaN.
  explicit DistinctRows(const Features& given);

  /// The sum of the weights in each set. Empty weights count 1 each.
  arma::vec masses(const arma::vec& weights) const;
};

/// Cached.
std::shared_ptr<const DistinctRows> distinct_rows(const Features& features, const Context& context);

/// The features of distinct_rows(). Cached.
Features distinct_features(const Features& features, const Context& context);

}  // namespace semisup
