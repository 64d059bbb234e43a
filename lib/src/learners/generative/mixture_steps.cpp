#include "learners/generative/mixture_steps.hpp"

#include <cmath>

#include "core/fail.hpp"

namespace semisup {

MixtureSteps::MixtureSteps(MixtureFamily family, ExpectationRule rule, const MixtureRows& rows,
                           std::optional<arma::mat> scatter, double total_weight,
                           const Context& context)
    : family_(std::move(family)),
      rule_(rule),
      rows_(rows),
      total_weight_(total_weight),
      context_(context),
      variances_(arma::nonzeros(rows.numbers->statistics(context).variance)),
      scatter_(std::move(scatter)) {
  if (!scatter_ || rule.unlabeled_weight == 0 || family_.covariance != Covariance::shared ||
      rows.numbers->has_missing() || family_.components >= variances_.n_elem) {
    return;
  }
  const arma::vec weight{total_weight};
  total_ = densities_if_regular(semisup::maximization(
      {weight, weight, arma::mat(variances_.n_elem, 1), {*scatter_}},
      {.covariance_rows = family_.covariance_rows, .target = family_.target}));
}

MixtureSteps::Iterate MixtureSteps::expectation(Estimate estimate, bool single_precision) const {
  if (auto iterate = expectation_if_regular(std::move(estimate), single_precision))
    return std::move(*iterate);
  fail_singular();
}

std::optional<MixtureSteps::Iterate> MixtureSteps::expectation_if_regular(
    Estimate estimate, bool single_precision) const {
  std::optional<Densities> densities;
  if (estimate.mixture.covariances.empty()) {
    densities = densities_within(
        *total_, estimate.mixture,
        (estimate.source.counts + family_.mean_rows) / (total_weight_ + family_.covariance_rows));
    if (!densities) estimate.mixture = mixture_of(estimate);
  }
  if (!densities) densities = densities_if_regular(estimate.mixture);
  if (!rows().all_agree(densities.has_value())) return std::nullopt;

  ExpectationRule rule = rule_;
  rule.single_precision = single_precision;
  Moments moments = semisup::expectation(rows_, *densities, rule, context_);
  const double objective = moments.log_sum + covariance_terms(*densities, estimate.source) +
                           family_.log_prior(estimate.mixture, *densities);
  return Iterate{std::move(estimate), std::move(moments), rows().broadcast(objective)};
}

MixtureSteps::Estimate MixtureSteps::maximization(Moments moments) const {
  Mixture mixture = semisup::maximization(total_ ? moments : completed(moments), family_);
  return {std::move(mixture), std::move(moments)};
}

double MixtureSteps::movement(const Mixture& from, const Mixture& to) const {
  const arma::mat shift = (to.means - from.means).eval().each_row() % to.priors.t();
  const double of_rates =
      to.log_rates.empty()
          ? 0
          : arma::norm(
                (arma::exp(to.log_rates) - arma::exp(from.log_rates)).eval().each_col() % to.priors,
                "fro");
  // Gaps and heavy tails can move the covariance while the means stand still.
  const bool free_covariance = family_.degrees || rows().has_missing();
  const double of_covariance =
      free_covariance
          ? arma::norm(to.covariances[0] - from.covariances[0], "fro") / family_.variance
          : 0;
  return rows().broadcast(
      arma::norm(arma::vec{arma::norm(shift, "fro") / std::sqrt(family_.variance),
                           arma::norm(to.priors - from.priors), of_rates, of_covariance}));
}

Mixture MixtureSteps::mixture_of(Estimate estimate) const {
  if (!estimate.mixture.covariances.empty()) return std::move(estimate.mixture);
  return semisup::maximization(completed(std::move(estimate.source)), family_);
}

Moments MixtureSteps::completed(Moments moments) const {
  if (!scatter_) return moments;
  if (moments.scatters.empty()) {
    moments.scatters = {*scatter_};
  } else {
    moments.scatters[0] += *scatter_;
  }
  return moments;
}

std::optional<Densities> MixtureSteps::densities_if_regular(const Mixture& mixture) const {
  auto densities = densities_of(mixture);
  const auto singular = [&](const arma::mat& factor) {
    return !factor.empty() && arma::any(arma::square(factor.diag()) <= 1e-13 * variances_);
  };
  if (densities) densities->diagonal = family_.is_diagonal();
  if (densities && std::ranges::any_of(densities->factors, singular)) densities.reset();
  return densities;
}

Densities MixtureSteps::regular_densities(const Mixture& mixture) const {
  if (auto densities = densities_if_regular(mixture)) return std::move(*densities);
  fail_singular();
}

void MixtureSteps::fail_singular() const {
  fail<NumericalError>(
      "the covariance is singular: there are too few rows, or a column follows from the others "
      "or from the class; raise shrinkage above {:.3g}",
      family_.covariance_rows / (family_.covariance_rows + total_weight_));
}

/// The covariances' prior, and the terms of the objective that MixtureScores leaves out.
double MixtureSteps::covariance_terms(const Densities& densities, const Moments& source) const {
  const std::size_t d = variances_.n_elem;
  if (!scatter_) {
    double sum = family_.covariance_rows * arma::accu(densities.log_determinants);
    for (std::size_t g = 0; g < family_.covariances; ++g)
      sum += family_.covariance_rows * densities.trace(g, family_.target);
    return -sum / 2;
  }
  // Without gaps the M-step's Σ is (A − Σ_c N_c μ_c μ_cᵀ) / divisor, which gives tr(Σ⁻¹A) with
  // no solve. The divisor is the number of rows, but for the rounding of the counts.
  const double counted = total_weight_ + family_.covariance_rows;
  const double divisor =
      densities.factors.empty() ? counted : arma::accu(source.counts) + family_.covariance_rows;
  const double trace =
      source.counts.empty() || rows().has_missing()
          ? densities.trace(0, *scatter_ + family_.covariance_rows * family_.target)
          : divisor * d + arma::dot(source.sums, densities.weights);
  return -(counted * densities.log_determinants[0] + trace) / 2;
}

}  // namespace semisup
