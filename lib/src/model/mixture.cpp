#include "model/mixture.hpp"

#include <cmath>
#include <numbers>

#include "core/fail.hpp"

namespace semisup {
namespace {

template <class Triangle>
arma::mat substituted(const Triangle& triangle, const arma::mat& points) {
  if (points.empty()) return points;
  arma::mat solution;
  if (!arma::solve(solution, triangle, points,
                   arma::solve_opts::fast + arma::solve_opts::no_approx)) {
    fail<NumericalError>("the covariance is singular; raise shrinkage");
  }
  return solution;
}

arma::mat whitened(const arma::mat& factor, const arma::mat& points) {
  return substituted(arma::trimatl(factor), points);
}

arma::mat times_precision(const arma::mat& factor, const arma::mat& points) {
  return substituted(arma::trimatu(factor.t()), whitened(factor, points));
}

arma::vec bias_of(const Mixture& mixture, const arma::mat& weights) {
  return arma::trunc_log(mixture.priors) - arma::sum(mixture.means % weights, 0).t() / 2;
}

}  // namespace

std::optional<Densities> densities_of(const Mixture& mixture) {
  Densities densities{.weights = arma::mat(arma::size(mixture.means)),
                      .log_determinants = arma::vec(mixture.covariances.size()),
                      .log_priors = arma::trunc_log(mixture.priors),
                      .log_rates = mixture.log_rates,
                      .degrees = mixture.degrees};
  for (std::size_t g = 0; g < mixture.covariances.size(); ++g) {
    arma::mat& factor = densities.factors.emplace_back();
    if (!arma::chol(factor, mixture.covariances[g], "lower")) return std::nullopt;
    const arma::span run(g * mixture.run_length(), (g + 1) * mixture.run_length() - 1);
    if (factor.empty()) continue;
    densities.weights.cols(run) = times_precision(factor, mixture.means.cols(run));
    densities.log_determinants[g] =
        factor.n_rows * std::log(2 * std::numbers::pi) + 2 * arma::accu(arma::log(factor.diag()));
  }
  densities.bias = bias_of(mixture, densities.weights);
  return densities;
}

// With B = M diag(√shares) and G = I − BᵀT⁻¹B, Woodbury's identity gives
// Σ⁻¹ = T⁻¹ + T⁻¹B G⁻¹ BᵀT⁻¹, and |Σ| = |T| |G|.
std::optional<Densities> densities_within(const Densities& total, const Mixture& mixture,
                                          const arma::vec& shares) {
  const arma::mat roots = arma::diagmat(arma::sqrt(shares));
  const arma::mat solved = times_precision(total.factors[0], mixture.means);
  const arma::mat overlaps = roots * (mixture.means.t() * solved);
  const arma::mat within = arma::symmatl(arma::eye(arma::size(roots)) - overlaps * roots);
  arma::mat factor;
  if (!arma::chol(factor, within, "lower") || factor.diag().min() < 1e-2) return std::nullopt;
  const arma::mat weights = solved + solved * (roots * times_precision(factor, overlaps));
  return Densities{
      .weights = weights,
      .bias = bias_of(mixture, weights),
      .log_determinants = total.log_determinants + 2 * arma::accu(arma::log(factor.diag())),
      .log_priors = arma::trunc_log(mixture.priors),
      .log_rates = mixture.log_rates};
}

arma::rowvec Densities::squares(std::size_t covariance, const arma::mat& points) const {
  return arma::sum(arma::square(whitened(factors[covariance], points)), 0);
}

arma::mat Densities::solved(std::size_t covariance, const arma::mat& points) const {
  return times_precision(factors[covariance], points);
}

double Densities::trace(std::size_t covariance, const arma::mat& matrix) const {
  return arma::trace(times_precision(factors[covariance], matrix));
}

}  // namespace semisup
