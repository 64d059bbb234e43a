#pragma once

#include <armadillo>
#include <vector>

#include "core/record.hpp"

namespace semisup {

/// For each feature, a rising, piecewise linear map from a value to a score for its rank, so that
/// neither skew nor a wild value matters. It is flat beyond the values that it was fitted on.
class RankScores {
 public:
  static constexpr const char* kind = "rank-scores";

  /// The scores are normal quantiles, with mean 0 and a deviation of about a half, which is the
  /// most that a 0/1 feature has. A feature with two values gets two scores that are 1 apart.
  /// `sample` has one column and one weight for each row.
  RankScores(const arma::mat& sample, const arma::vec& weights);
  explicit RankScores(const Record& record);

  std::size_t size() const { return knots_.size(); }
  /// Multiplies each feature's scores by its factor.
  void scale(const arma::vec& factors);
  arma::mat operator()(arma::mat samples) const;
  Record record() const;

 private:
  /// For each feature, rising values in the first column and their scores in the second.
  std::vector<arma::mat> knots_;
};

}  // namespace semisup
