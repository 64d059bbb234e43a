#pragma once

#include <vector>

#include "validation/trials.hpp"

namespace semisup {

/// Methods with their records on the same trials, to be blended by exponential weights.
struct Rivals {
  double rate;
  /// Each one's weight before any trial, in any unit.
  std::vector<double> priors{};
  /// rivals × trials: the priors, as they were judged without that trial's label.
  arma::mat trial_priors{};
  std::vector<Trials> trials{};

  /// `own_priors` has one for each trial, or is empty if the prior owes nothing to the labels.
  void add(double prior, Trials own, const arma::vec& own_priors = {});

  /// They sum to 1, and are in proportion to prior · exp(−rate · √trials · mean Brier score).
  arma::vec weights() const;

  /// The blend's own trials. Each is weighted without its own unit, so that the choice of weights
  /// does not flatter the result.
  Trials blended_trials() const;
};

}  // namespace semisup
