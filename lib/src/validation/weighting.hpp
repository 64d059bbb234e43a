#pragma once

#include <vector>

#include "validation/trials.hpp"

namespace semisup {

/// Methods with their records on the same trials, to be blended by Q-aggregation (Dai, Rigollet and
/// Zhang 2012). Unlike exponential weights, it keeps a method whose errors offset those of the
/// best.
struct Rivals {
  double rate;
  /// Each one's weight before any trial, in any unit.
  std::vector<double> priors{};
  /// rivals × trials: the priors, as they were judged without that trial's label.
  arma::mat trial_priors{};
  std::vector<Trials> trials{};

  /// `own_priors` has one for each trial, or is empty if the prior owes nothing to the labels.
  void add(double prior, Trials own, const arma::vec& own_priors = {});

  /// They sum to 1, and minimize KL(weights ‖ priors) + rate · √trials · loss. The loss is the mean
  /// of two Brier scores: the blend's, and the rivals' own as weighted.
  arma::vec weights() const;

  /// The blend's own trials. Each is weighted without its own unit, so that the choice of weights
  /// does not flatter the result.
  Trials blended_trials() const;
};

}  // namespace semisup
