#pragma once

#include "data/projection.hpp"

namespace semisup {

/// The leading principal components of numbers that are too many for a full covariance. With V for
/// the directions and C for a covariance of the coordinates, the numbers themselves have
/// Σ = V C Vᵀ + σ² (I − V Vᵀ), as in probabilistic PCA, and their means differ only along V.
class Subspace {
 public:
  static constexpr const char* kind = "subspace";

  Subspace(const Features& numbers, const arma::vec& weights, std::size_t rank,
           const Context& context);
  explicit Subspace(const Record& record);
  Record record() const;

  /// rank × numbers.
  const arma::mat& directions() const { return projection_->map().weights; }
  const arma::vec& center() const { return center_; }
  /// σ² for each number, or 0 if it is constant.
  const arma::vec& outside() const { return outside_; }
  /// The diagonal of σ² (I − V Vᵀ).
  arma::vec variances_outside() const {
    return outside_ % (1 - arma::sum(arma::square(directions()), 0).t());
  }
  /// How many of its own parameters were estimated.
  std::size_t parameters() const;

  /// A gap counts as the center. Sparse numbers stay sparse on the way.
  arma::mat coordinates(const Features& numbers, const Context& context = {.threads = 1}) const;
  /// The log density of what the coordinates leave out of each row.
  arma::rowvec log_density_outside(const Features& numbers) const;
  /// Its mean over the rows that the subspace was found in. It is not saved.
  double usual_log_density_outside() const { return log_density_of(left_out_)[0]; }
  /// From C to Σ.
  arma::mat covariance(const arma::mat& inside) const;

 private:
  /// Only the numbers that vary count.
  std::size_t dimensions_outside() const;
  arma::rowvec log_density_of(const arma::rowvec& squares) const;

  arma::rowvec left_out_{0.0};
  std::shared_ptr<const Projection> projection_;
  arma::vec center_;
  arma::vec outside_;
};

}  // namespace semisup
