#include "model/mixture.hpp"

#include <cmath>
#include <numbers>

#include "core/fail.hpp"
#include "numeric/checked.hpp"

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
  if (factor.is_diagmat() && !points.empty())
    return points.each_col() % arma::vec(1 / factor.diag());
  return substituted(arma::trimatl(factor), points);
}

arma::mat times_precision(const arma::mat& factor, const arma::mat& points) {
  if (factor.is_diagmat()) return whitened(factor, whitened(factor, points));
  return substituted(arma::trimatu(factor.t()), whitened(factor, points));
}

arma::vec bias_of(const Mixture& mixture, const arma::mat& weights) {
  return arma::trunc_log(mixture.priors) - arma::sum(mixture.means % weights, 0).t() / 2;
}

}  // namespace

arma::mat Mixture::pooled_covariance() const {
  arma::mat pooled(means.n_rows, means.n_rows);
  for (std::size_t g = 0; g < covariances.size(); ++g)
    pooled +=
        arma::accu(priors.subvec(g * run_length(), arma::size(run_length(), 1))) * covariances[g];
  return pooled;
}

Mixture Mixture::along(const arma::mat& axes) const {
  Mixture seen{priors, axes.t() * means, covariances, {}, degrees};
  for (arma::mat& covariance : seen.covariances)
    covariance = arma::symmatu(axes.t() * covariance * axes);
  return seen;
}

arma::mat discriminant_axes(const Mixture& mixture, std::size_t count) {
  const std::size_t d = mixture.means.n_rows;
  count = std::min(count, d);
  arma::mat factor;
  if (count == 0 || !arma::chol(factor, mixture.pooled_covariance(), "lower"))
    return arma::zeros(d, 0);
  arma::mat apart = whitened(factor, mixture.means.each_col() - mixture.means * mixture.priors);
  apart.each_row() %= arma::sqrt(mixture.priors).t();
  arma::mat between = apart * apart.t();
  if (count >= mixture.components()) {
    const arma::mat variances = factor.t() * factor;
    between += 1e-7 * arma::trace(between) / arma::trace(variances) * variances;
  }
  arma::vec values;
  arma::mat vectors;
  symmetric_eigenpairs(values, vectors, between, "the spread of the means");
  arma::mat axes = substituted(arma::trimatu(factor.t()), arma::fliplr(vectors.tail_cols(count)));
  axes.each_col([](arma::vec& axis) {
    if (axis.max() < -axis.min()) axis *= -1;
  });
  return axes;
}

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
  const arma::mat white = whitened(factors[covariance], points);
  arma::rowvec sums(points.n_cols);
  for (std::size_t i = 0; i < sums.n_elem; ++i) sums[i] = arma::dot(white.col(i), white.col(i));
  return sums;
}

arma::mat Densities::solved(std::size_t covariance, const arma::mat& points) const {
  return times_precision(factors[covariance], points);
}

double Densities::trace(std::size_t covariance, const arma::mat& matrix) const {
  return arma::trace(times_precision(factors[covariance], matrix));
}

}  // namespace semisup
