#pragma once

#include <armadillo>
#include <optional>
#include <vector>

namespace semisup {

/// Components that are Gaussians over the numbers that vary, less their means, times multinomials
/// over the levels of MixtureParts.
struct Mixture {
  arma::vec priors;
  arma::mat means;
  /// One for all components, or one for each of some equal runs of them.
  std::vector<arma::mat> covariances;
  /// components × levels, or empty.
  arma::mat log_rates{};
  /// If set, the numbers follow Student's t with these degrees of freedom, and Σ is its scatter.
  std::optional<double> degrees{};

  std::size_t components() const { return priors.n_elem; }
  std::size_t run_length() const { return components() / covariances.size(); }
  /// The covariances' mean, weighted by the priors.
  arma::mat pooled_covariance() const;
  /// The mixture of the numbers' coordinates on the columns of `axes`, without the levels.
  Mixture along(const arma::mat& axes) const;
};

/// Fisher's discriminants, as `count` columns at most: the directions in which the means are
/// farthest apart, for a pooled variance of 1. Where the means span too few, the rest are the
/// directions of most variance.
arma::mat discriminant_axes(const Mixture& mixture, std::size_t count);

/// A mixture made ready to score rows: log π N(x; μ, Σ) is
///
///     (Σ⁻¹μ)ᵀx + log π − ½ μᵀΣ⁻¹μ − ½ xᵀΣ⁻¹x − ½ log |2πΣ|.
struct Densities {
  /// Σ⁻¹μ for each component, and the two terms after it.
  arma::mat weights{};
  arma::vec bias{};
  /// For each covariance, its lower Cholesky factor and log |2πΣ|.
  std::vector<arma::mat> factors{};
  arma::vec log_determinants{};
  /// As in the mixture.
  arma::vec log_priors{};
  arma::mat log_rates{};
  std::optional<double> degrees{};
  /// Whether the M-step will read only the diagonals of the scatters.
  bool diagonal = false;

  /// Whether the last two terms are the same for all components.
  bool is_linear() const { return log_determinants.n_elem == 1 && !degrees; }

  /// xᵀΣ⁻¹x for each column x, and Σ⁻¹ points, for one of the covariances.
  arma::rowvec squares(std::size_t covariance, const arma::mat& points) const;
  arma::mat solved(std::size_t covariance, const arma::mat& points) const;

  /// tr(Σ⁻¹ matrix), for one of the covariances.
  double trace(std::size_t covariance, const arma::mat& matrix) const;
};

/// Unset if a covariance is not positive definite.
std::optional<Densities> densities_of(const Mixture& mixture);

/// The same for the shared covariance Σ = T − Σ_c shares_c μ_c μ_cᵀ, where T is that of `total`. It
/// takes time d² a component instead of d³, and has no factors. Unset if it would lose digits.
std::optional<Densities> densities_within(const Densities& total, const Mixture& mixture,
                                          const arma::vec& shares);

}  // namespace semisup
