#pragma once

#include "numeric/sparse.hpp"

namespace semisup {

/// x = source + M S x, where S = D^-½ W D^-½ for weights W that sum to at most D at each node.
struct GraphSystem {
  /// S.
  const CompressedRows& matrix;
  /// The diagonal of M, in [0, 1].
  arma::vec damping;
  /// D^½.
  arma::vec roots;
};

/// A node whose damping is no more than this keeps its source.
inline constexpr double least_damping = 1e-200;

struct SolveLimits {
  double tolerance;
  std::size_t max_iterations;
};

struct Solution {
  arma::mat values;
  std::size_t iterations = 0;
  /// The largest among the systems, relative to the residual at x = source.
  double residual = 0;
  bool converged = true;
  /// How many of the values were solved for. The others are 0.
  std::size_t unknowns = 0;

  /// Takes over how the solve of some of the systems ended, where that is worse.
  void count_in(const Solution& part) {
    iterations = std::max(iterations, part.iterations);
    residual = std::max(residual, part.residual);
    converged = converged && part.converged;
    unknowns += part.unknowns;
  }
};

/// Solves the system for each row of `sources`; a singular one must be consistent. This is
/// conjugate gradients on M⁻¹ − S. The preconditioner is M, and Multilevel once that has proved
/// slow.
Solution conjugate_gradients(const GraphSystem& system, arma::mat sources, SolveLimits limits,
                             const Context& context);

}  // namespace semisup
