#pragma once

#include <vector>

#include "validation/held_out.hpp"

namespace semisup {

/// Methods with their records on the same trials, to be blended by exponential weights.
struct Rivals {
  double rate;
  /// Each one's weight before any trial, in any unit.
  std::vector<double> priors{};
  std::vector<Trials> trials{};

  void add(double prior, Trials own);

  /// They sum to 1, and are in proportion to prior · exp(−rate · √trials · mean Brier score).
  arma::vec weights() const;

  /// The blend's own trials. Each is weighted without its own label, so that the choice of weights
  /// does not flatter the result.
  Trials blended_trials() const;

  /// Each one's weight beside the present leader's once there are `total` trials, if those to come
  /// favor it by so many standard errors.
  arma::vec best_hopes(std::size_t total, double errors) const;
};

}  // namespace semisup
