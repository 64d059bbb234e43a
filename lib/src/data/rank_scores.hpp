#pragma once

#include <armadillo>
#include <vector>

#include "core/record.hpp"

namespace semisup {

/// Normal scores: for some features, a rising, piecewise linear map from a value to the normal
/// quantile of its rank, so that neither skew nor a wild value matters. It is flat beyond the
/// values that it was fitted on, and gaps stay gaps. Samples have one column for each row.
class RankScores {
 public:
  static constexpr const char* kind = "rank-scores";

  RankScores() = default;
  /// Maps every feature, to mean 0 and a deviation of about a half, which is the most that a 0/1
  /// feature has. A feature with two values gets two scores that are 1 apart.
  RankScores(const arma::mat& sample, const arma::vec& weights);
  /// Maps those of the `candidates` that are skewed, and keeps their means and variances. `weights`
  /// may be empty.
  static RankScores of_skewed(const arma::mat& sample, const arma::vec& weights,
                              const arma::uvec& candidates);

  explicit RankScores(const Record& record);
  /// From the records in which the mixtures of model format 2 hold them.
  static RankScores of_curves(const std::vector<Record>& records);
  Record record() const;

  /// The number of features that it maps, and the number that a sample must have.
  std::size_t size() const { return curves_.size(); }
  std::size_t least_dimensions() const;
  /// Ascending.
  arma::uvec features() const;

  /// Multiplies each mapped feature's scores by its factor.
  void scale(const arma::vec& factors);
  arma::mat operator()(arma::mat samples) const;
  arma::mat undo(arma::mat samples) const;

 private:
  struct Curve {
    std::size_t feature;
    arma::vec values;
    arma::vec scores;
  };

  void add_loaded(Curve curve);

  std::vector<Curve> curves_;
};

}  // namespace semisup
