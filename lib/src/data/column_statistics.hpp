#pragma once

#include <semisup/context.hpp>
#include <semisup/features.hpp>
#include <semisup/team.hpp>

namespace semisup {

/// For each column of the table (each row of the matrix), over the values that are not missing.
struct ColumnStatistics {
  arma::vec mean;
  /// Divided by the count. Exactly 0 for a constant column, whose mean is exact too.
  arma::vec variance;
  arma::vec min;
  arma::vec max;

  /// The columns that are not constant.
  arma::uvec varying() const { return arma::find(variance > 0); }

  /// The data's own unit of length: the root of the varying columns' mean variance, or 1 if there
  /// is none. Defaults are stated in this unit.
  double spread() const;
};

/// Computed once for the features and all their copies.
const ColumnStatistics& column_statistics(const Features& features, const Context& context);

/// The same with each row counted by its weight; empty weights count 1 each.
ColumnStatistics column_statistics(const Features& features, const arma::vec& weights,
                                   const Context& context);

/// Each column's first value that is not missing: an origin for ColumnSums.
arma::vec first_values(const arma::mat& samples);

/// Sums about an origin that lies among the data, so that a large offset costs no precision.
class ColumnSums {
 public:
  explicit ColumnSums(const arma::vec& origin);

  /// `weights` has one for each sample, or is empty.
  void add(const arma::mat& samples, const arma::vec& weights = {});
  /// All the samples at once.
  void add(const arma::sp_mat& samples, const arma::vec& weights = {});
  ColumnSums& operator+=(const ColumnSums& other);

  /// Of the whole team's samples. Its members must share the origin.
  ColumnStatistics statistics(const Team& team = {}) const;

 private:
  void add(std::size_t column, double value, double times);

  arma::vec origin_, count_, sum_, squares_, min_, max_;
};

}  // namespace semisup
