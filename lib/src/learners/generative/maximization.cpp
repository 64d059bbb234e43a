#include "learners/generative/maximization.hpp"

namespace semisup {

double MixtureFamily::log_prior(const Mixture& mixture, const Densities& densities) const {
  const double of_rates =
      multinomials.empty() ? 0 : arma::accu(mixture.log_rates * level_counts.t());
  return of_rates - mean_rows / 2 * arma::accu(mixture.means % densities.weights);
}

arma::rowvec prior_level_counts(const MixtureRows& rows) {
  // A category starts from five rows that are like all rows; a word, from naive-bayes's smoothing.
  constexpr double category_rows = 5;
  constexpr double word_count = 0.1;
  if (rows.parts.levels() == 0) return {};
  const arma::vec weights = rows.numbers->weights_or_ones({0, rows.numbers->rows()});
  arma::rowvec counts(rows.parts.levels());
  rows.counts.add_tallies(weights.t(), counts);
  // A level that no row has may be left with the rounding of a difference.
  counts.clean(1e-12 * arma::accu(weights));
  counts *= category_rows / arma::accu(weights);
  for (const MixtureParts::Multinomial& column : rows.parts.multinomials()) {
    auto levels = counts.subvec(column.first_level, column.first_level + column.levels() - 1);
    if (column.is_text) levels = word_count * arma::sign(levels);
  }
  return counts;
}

arma::mat log_rates_of(arma::mat tallies, const MixtureFamily& family) {
  for (const MixtureParts::Multinomial& column : family.multinomials) {
    auto levels = tallies.cols(column.first_level, column.first_level + column.levels() - 1);
    levels = arma::normalise(levels, 1, 1);
  }
  tallies.cols(arma::find(family.level_counts == 0)).zeros();
  return arma::log(arma::clamp(tallies, 1e-30, 1.0));
}

Mixture maximization(const Moments& moments, const MixtureFamily& family) {
  // A component that has lost all its rows rests at the center.
  const arma::vec counts = arma::clamp(moments.counts, 1e-100, arma::datum::inf);
  const arma::vec masses = arma::clamp(moments.masses, 1e-100, arma::datum::inf) + family.mean_rows;
  Mixture mixture{
      counts / arma::accu(counts), moments.sums.each_row() / masses.t(), {}, {}, family.degrees};
  impose_shares(mixture, family.shares);
  if (!family.multinomials.empty())
    mixture.log_rates = log_rates_of(
        arma::clamp(moments.tallies, 0, arma::datum::inf).eval().each_row() + family.level_counts,
        family);
  for (std::size_t g = 0; g < moments.scatters.size(); ++g) {
    const std::size_t length = counts.n_elem / moments.scatters.size();
    const arma::span run(g * length, (g + 1) * length - 1);
    arma::mat& estimate = mixture.covariances.emplace_back(moments.scatters[g]);
    if (estimate.empty()) continue;
    arma::mat between = mixture.means.cols(run);
    between.each_row() %= arma::sqrt(masses(run)).t();
    estimate -= between * between.t();
    estimate += family.covariance_rows * family.target;
    estimate /= arma::accu(counts(run)) + family.covariance_rows;
    if (family.covariance == Covariance::spherical)
      estimate.diag().fill(arma::mean(estimate.diag()));
    if (family.is_diagonal()) estimate = arma::diagmat(estimate);
  }
  return mixture;
}

void impose_shares(Mixture& mixture, const arma::vec& shares) {
  if (shares.empty()) return;
  const std::size_t per_class = mixture.components() / shares.n_elem;
  for (std::size_t k = 0; k < shares.n_elem; ++k) {
    auto priors = mixture.priors.subvec(k * per_class, (k + 1) * per_class - 1);
    priors *= shares[k] / arma::accu(priors);
  }
}

}  // namespace semisup
