#pragma once

#include <armadillo>
#include <vector>

#include "core/record.hpp"

namespace semisup {

/// Makes skewed features bell-shaped. A value becomes the normal quantile of its rank, scaled so
/// that its feature keeps its mean and variance. Gaps stay gaps.
class NormalScores {
 public:
  /// Learns a curve for those of the `candidates` that are skewed in `sample`, whose rows count by
  /// their `weights`, if there are any.
  static NormalScores fit(const arma::mat& sample, const arma::vec& weights,
                          const arma::uvec& candidates);
  static NormalScores load(const std::vector<Record>& records, std::size_t dimensions);

  /// The number of features that it changes.
  std::size_t size() const { return curves_.size(); }
  /// Both take one column for each row. A value beyond the sample's range counts as its end.
  void apply(arma::mat& samples) const;
  void undo(arma::mat& samples) const;
  std::vector<Record> records() const;

 private:
  /// Straight between the points (value, score), which rise.
  struct Curve {
    std::size_t feature;
    arma::vec values;
    arma::vec scores;
  };

  std::vector<Curve> curves_;
};

}  // namespace semisup
