#pragma once

#include <armadillo>
#include <optional>

namespace semisup {

/// Anderson's acceleration of an iteration x ← g(x), as in Walker and Ni (2011). Of the last few
/// steps it takes the affine combination whose residuals g(x) − x cancel best.
class Anderson {
 public:
  /// It keeps two vectors for each of `steps`.
  explicit Anderson(std::size_t steps) : steps_(steps) {}

  /// Records a step, and returns the point to try in place of `image`, if it has one.
  std::optional<arma::vec> next(const arma::vec& point, const arma::vec& image);
  void forget();

 private:
  std::size_t steps_;
  /// One column for each step, the latest last.
  arma::mat images_;
  arma::mat residuals_;
};

}  // namespace semisup
