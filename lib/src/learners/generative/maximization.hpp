#pragma once

#include <semisup/gaussian.hpp>

#include "learners/generative/moments.hpp"

namespace semisup {

/// As options spell each Covariance.
inline std::vector<std::string> covariance_names() {
  return {"shared", "diagonal", "spherical", "per-class", "per-class-diagonal", "auto"};
}

inline bool is_per_class(Covariance covariance) {
  return covariance == Covariance::per_class || covariance == Covariance::per_class_diagonal;
}

/// The form of a mixture, and the prior on its parameters, as rows that each component has seen.
struct MixtureFamily {
  std::size_t components = 1;
  /// How many covariance matrices they have, and of which form.
  std::size_t covariances = 1;
  Covariance covariance = Covariance::shared;
  std::optional<double> degrees{};
  /// −rows/2 · (log |2πΣ| + tr Σ⁻¹ target): rows with that covariance.
  double covariance_rows = 0;
  arma::mat target{};
  /// That of a typical number.
  double variance = 1;
  /// −rows/2 · μᵀΣ⁻¹μ: rows at the center.
  double mean_rows = 0;
  /// Σ count · log rate, over the levels of these columns.
  std::vector<MixtureParts::Multinomial> multinomials{};
  arma::rowvec level_counts{};
  /// Each class's prior, if it is not to be estimated.
  arma::vec shares{};
  /// Whether the user gave them. Otherwise they are the labels'.
  bool known_shares = false;

  bool is_diagonal() const {
    return covariance != Covariance::shared && covariance != Covariance::per_class;
  }
  /// The log prior, apart from the covariances' own term.
  double log_prior(const Mixture& mixture, const Densities& densities) const;
};

/// MixtureFamily::level_counts for these rows.
arma::rowvec prior_level_counts(const MixtureRows& rows);

/// The M-step: π = Σ r / N, μ = Σ r u x / Σ r u, rates ∝ Σ r n, and Σ = Σ r u (x − μ)(x − μ)ᵀ / N,
/// each pooled with its prior. Σ is then cut to the family's form, and left out if the moments have
/// no scatter.
Mixture maximization(const Moments& moments, const MixtureFamily& family);

/// The logarithms of the rates that are proportional to `tallies` in each column. A level that no
/// row has gets the same negligible rate in every component.
arma::mat log_rates_of(arma::mat tallies, const MixtureFamily& family);

/// Rescales the components' priors, so that those of each class sum to its share, if there is one.
void impose_shares(Mixture& mixture, const arma::vec& shares);

}  // namespace semisup
