#include "learners/generative/likelihood.hpp"

#include "numeric/checked.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// As mclust counts them.
std::size_t free_parameters(const MixtureFamily& family, std::size_t classes, std::size_t d) {
  const std::size_t of_covariance = family.covariance == Covariance::spherical
                                        ? std::min<std::size_t>(d, 1)
                                    : family.is_diagonal() ? d
                                                           : d * (d + 1) / 2;
  const std::size_t rates = arma::accu(family.level_counts > 0);
  return family.components * (1 + d + rates - std::min(rates, family.multinomials.size())) +
         family.covariances * of_covariance - (family.known_shares ? classes : 1);
}

/// The mean of each class's components.
arma::mat class_means(const Mixture& mixture, std::size_t classes) {
  arma::mat shares = arma::repelem(arma::eye(classes, classes), mixture.components() / classes, 1);
  shares.each_col() %= mixture.priors;
  return mixture.means * arma::normalise(shares, 1);
}

}  // namespace

MixtureFindings likelihood_of(const Mixture& mixture, const Mixture& labels_alone,
                              const MixtureSteps& steps, const Context& context) {
  const MixtureRows& rows = steps.mixture_rows();
  const std::size_t classes = steps.rule().classes;
  const std::size_t d = mixture.means.n_rows;
  const Densities densities = steps.regular_densities(mixture);
  const Densities before = steps.regular_densities(labels_alone);

  // The log-likelihood, each class's gained and lost rows, and the weight of each number's gaps.
  arma::vec sums = parallel_sum(
      context, Blocks{rows.numbers->rows(), moment_block_rows}, arma::vec(1 + 2 * classes + d),
      [&](Block block, arma::vec& sum) {
        const RowBlock part = rows.block(block, context);
        const MixtureScores scored(densities, part.centered, part.counts);
        const arma::urowvec now = arma::index_max(class_posteriors(scored.scores, classes), 0);
        const arma::urowvec was = arma::index_max(
            class_posteriors(MixtureScores(before, part.centered, part.counts).scores, classes), 0);
        for (const std::size_t i : arma::find(now != was && part.labels.t() < 0).eval()) {
          ++sum[1 + now[i]];
          ++sum[1 + classes + was[i]];
        }
        arma::mat scores = scored.whole(densities);
        impose_labels(scores, part.labels, classes);
        sum[0] += arma::dot(part.weights, softmax_in_place(scores));
        for (const std::size_t at : arma::find_nonfinite(part.centered).eval())
          sum[1 + 2 * classes + at % d] += part.weights[at / d];
      });
  rows.numbers->sum_up(sums);

  const arma::uvec counts = arma::conv_to<arma::uvec>::from(sums.subvec(1, 2 * classes));
  MixtureSummary summary{.rows = rows.total_weight(),
                         .log_likelihood = sums[0],
                         .parameters = free_parameters(steps.family(), classes, d),
                         .gained = counts.head(classes),
                         .lost = counts.tail(classes),
                         .moved = arma::zeros(classes)};
  if (const arma::mat shifts = class_means(mixture, classes) - class_means(labels_alone, classes);
      !shifts.is_zero() && d > 0) {
    summary.moved =
        arma::sqrt(
            arma::abs(arma::sum(
                shifts % solve_positive(mixture.pooled_covariance(), shifts, "the covariance"), 0)))
            .t();
  }
  arma::vec observed(rows.parts.dimensions());
  const arma::uvec& numbers = rows.parts.number_features();
  if (const Subspace* subspace = rows.parts.subspace()) {
    summary.log_likelihood += summary.rows * subspace->usual_log_density_outside();
    summary.parameters += subspace->parameters();
    observed(numbers) = summary.rows * arma::sign(subspace->outside());
  } else {
    observed(numbers(rows.numbers->statistics(context).varying())) = summary.rows - sums.tail(d);
  }
  return {std::move(summary), std::move(observed)};
}

}  // namespace semisup
