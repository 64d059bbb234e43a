#pragma once

#include <armadillo>
#include <functional>
#include <semisup/context.hpp>
#include <vector>

namespace semisup {

/// Returns the value at `point` and writes the gradient, which has the same shape.
using Objective = std::function<double(const arma::mat& point, arma::mat& gradient)>;

struct StoppingRule {
  /// Stop when ‖gradient‖ ≤ tolerance · max(1, ‖point‖).
  double tolerance;
  std::size_t max_iterations;
};

struct Descent {
  /// Whether it reached the tolerance.
  bool converged = true;
  /// The value at the start and after each iteration.
  std::vector<double> trace;
  /// It ended before that, because no step along its direction lowered the value.
  bool stalled = false;
};

/// Moves `point` to a local minimum by L-BFGS.
Descent minimize(const Objective& objective, arma::mat& point, StoppingRule rule,
                 const Context& context);

}  // namespace semisup
