#pragma once

#include <armadillo>
#include <semisup/context.hpp>

namespace semisup {

/// The class shares that the unlabeled rows should have, and the cost of leaving them.
struct Balance {
  /// Positive, with sum 1.
  arma::vec shares;
  double weight;
};

/// Gives each row a distribution q over the classes, by minimizing over all rows together
///
///     mean(−q·f + temperature · Σ q log q) + weight · KL(mean q ‖ shares).
///
/// The solution is q = softmax((f + ν) / temperature), with one offset ν for each class.
class BalancedAssignment {
 public:
  /// The class shares are solved for to within `tolerance`.
  BalancedAssignment(Balance balance, double temperature, double tolerance);

  /// Returns the minimum, less its part mean(−q·f). It starts from the offsets of the last call.
  /// The means are taken with the rows' `weights`, which sum to 1.
  double solve(const arma::mat& scores, const arma::rowvec& weights, const Context& context);

  /// classes × rows.
  const arma::mat& targets() const { return targets_; }

 private:
  struct Moments;
  Moments assign(const arma::mat& scores, const arma::rowvec& weights, const Context& context);

  Balance balance_;
  double temperature_;
  double tolerance_;
  arma::vec offsets_;
  arma::mat targets_;
};

}  // namespace semisup
