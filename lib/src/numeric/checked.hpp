#pragma once

#include <armadillo>
#include <string_view>

#include "core/fail.hpp"

// Armadillo's factorizations report a failure only by their result. These throw NumericalError.

namespace semisup {

/// Ascending, with a column for each value. Only the upper triangle is read.
inline void symmetric_eigenpairs(arma::vec& values, arma::mat& vectors, const arma::mat& matrix,
                                 std::string_view name) {
  if (!matrix.is_finite() || !arma::eig_sym(values, vectors, arma::symmatu(matrix))) {
    fail<NumericalError>("the eigenvectors of {} could not be found", name);
  }
}

/// X with `system` X = `right`, for a positive definite system.
inline arma::mat solve_positive(const arma::mat& system, const arma::mat& right,
                                std::string_view name) {
  using namespace arma::solve_opts;
  arma::mat solution;
  if (!system.is_finite() ||
      !arma::solve(solution, system, right, likely_sympd + fast + no_approx) ||
      !solution.is_finite()) {
    fail<NumericalError>("the equations of {} could not be solved; more regularization may help",
                         name);
  }
  return solution;
}

}  // namespace semisup
