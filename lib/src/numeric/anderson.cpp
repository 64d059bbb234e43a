#include "numeric/anderson.hpp"

namespace semisup {

std::optional<arma::vec> Anderson::next(const arma::vec& point, const arma::vec& image) {
  const arma::vec residual = image - point;
  if (images_.n_cols == steps_) {
    images_.shed_col(0);
    residuals_.shed_col(0);
  }
  images_.insert_cols(images_.n_cols, image);
  residuals_.insert_cols(residuals_.n_cols, residual);
  if (images_.n_cols < 2) return std::nullopt;

  // Least squares, with a small ridge for changes that are nearly dependent.
  const arma::mat changes = arma::diff(residuals_, 1, 1);
  const arma::mat gram = changes.t() * changes;
  const arma::vec units = 1 / arma::sqrt(gram.diag());
  const arma::mat cosines = gram % (units * units.t()) + 1e-8 * arma::eye(arma::size(gram));
  arma::vec shares;
  if (!cosines.is_finite() || !arma::solve(shares, cosines, units % (changes.t() * residual),
                                           arma::solve_opts::no_approx)) {
    return std::nullopt;
  }
  return arma::vec(image - arma::diff(images_, 1, 1) * (units % shares));
}

void Anderson::forget() {
  images_.reset();
  residuals_.reset();
}

}  // namespace semisup
