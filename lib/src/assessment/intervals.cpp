#include "assessment/intervals.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace semisup {
namespace {

/// The weighted mean of the `values` of each class's trials; 0 where they have no weight.
arma::vec class_means_of(const WeightedTrials& evidence, const arma::vec& values) {
  arma::vec sums(evidence.unlabeled.n_rows);
  arma::vec weights(sums.n_elem, arma::fill::value(1e-300));
  for (std::size_t i = 0; i < values.n_elem; ++i) {
    sums[evidence.trials.classes[i]] += evidence.weights[i] * values[i];
    weights[evidence.trials.classes[i]] += evidence.weights[i];
  }
  return sums / weights;
}

/// That of one effective trial, if the classes were sampled apart. They then differ by no chance,
/// but for that of their shares.
double variance_within_classes(const WeightedTrials& evidence, const arma::vec& values) {
  const arma::uvec& classes = evidence.trials.classes;
  arma::vec counts(evidence.unlabeled.n_rows);
  for (const std::size_t k : classes) ++counts[k];
  const arma::vec unbiased = counts / arma::clamp(counts - 1, 1, arma::datum::inf);
  return arma::dot(
      arma::normalise(arma::square(evidence.weights), 1),
      arma::square(values - class_means_of(evidence, values)(classes)) % unbiased(classes));
}

/// The Mann–Whitney statistic, with weights: how often one of `own` scores above one of `others`.
double area_under_curve(const arma::vec& scores, const arma::vec& own, const arma::vec& others) {
  const arma::uvec order = arma::sort_index(scores);
  double area = 0;
  double below = 0;
  for (std::size_t begin = 0, end = 0; begin < order.n_elem; begin = end) {
    double tied_own = 0;
    double tied_others = 0;
    for (; end < order.n_elem && scores[order[end]] == scores[order[begin]]; ++end) {
      tied_own += own[order[end]];
      tied_others += others[order[end]];
    }
    area += tied_own * (below + tied_others / 2);
    below += tied_others;
  }
  return std::min(1.0, area / (arma::accu(own) * below));
}

struct RocArea {
  double area;
  /// The effective numbers of trials of the class, and of the others.
  double own;
  double others;
};

std::optional<RocArea> roc_area_of(const WeightedTrials& evidence, std::size_t k,
                                   const arma::vec& weights) {
  const arma::vec own = weights % indicator(evidence.trials.classes, k);
  const arma::vec others = weights - own;
  if (own.max() == 0 || others.max() == 0) return {};
  return RocArea{area_under_curve(evidence.trials.probabilities.row(k).t(), own, others),
                 evidence.effective_size(own), evidence.effective_size(others)};
}

}  // namespace

double variance_from_shares(const WeightedTrials& evidence, const arma::vec& values) {
  if (evidence.sampling != Sampling::by_class) return 0;
  const arma::uvec tried = arma::unique(evidence.trials.classes(arma::find(evidence.weights)));
  const arma::vec variances = evidence.share_variances(tried);
  if (tried.n_elem < 2 || variances.max() == 0) return 0;
  // The shares sum to 1, so only differences between the classes' means count.
  arma::vec means = class_means_of(evidence, values)(tried);
  means -= arma::dot(variances, means) / arma::accu(variances);
  return arma::dot(variances, arma::square(means)) * tried.n_elem / (tried.n_elem - 1);
}

Estimate binomial_estimate(double rate, double size) {
  const double hits = rate * size + 0.5;
  const double misses = (1 - rate) * size + 0.5;
  const bool near_0 = rate < 0.1 && hits < 1.5;
  const bool near_1 = rate > 0.9 && misses < 1.5;
  return {rate, near_0 ? 0 : std::min(rate, boost::math::ibeta_inv(hits, misses, 0.05)),
          near_1 ? 1 : std::max(rate, boost::math::ibeta_inv(hits, misses, 0.95))};
}

std::optional<Estimate> rate_estimate(const WeightedTrials& evidence, const arma::vec& outcomes,
                                      const arma::vec& among, double population) {
  const arma::vec weights = evidence.weights % among;
  if (weights.max() == 0) return {};
  const double rate = std::min(1.0, arma::dot(weights, outcomes) / arma::accu(weights));
  const double size = evidence.independent_size(weights);
  return binomial_estimate(rate, 1 / (1 / size + 1 / std::max(1.0, population)));
}

std::optional<Estimate> precision_above(const WeightedTrials& evidence, double confidence) {
  const arma::uvec sure = confidences_of(evidence.trials.probabilities) >= confidence;
  return rate_estimate(evidence, evidence.trials.hits(), arma::conv_to<arma::vec>::from(sure),
                       arma::datum::inf);
}

Estimate powered_estimate(const WeightedTrials& evidence, const arma::vec& outcomes,
                          const arma::vec& expected, double open_mean) {
  const arma::vec errors = outcomes - expected;
  const arma::vec weights = arma::normalise(evidence.weights, 1);
  const double size = evidence.independent_size(weights);
  // Few trials cannot show that an outcome is certain.
  const double least = 0.5 / (size + 1);
  const double value =
      std::clamp(open_mean + arma::dot(evidence.weights, errors), std::min(open_mean, least),
                 std::min(1.0, std::max(open_mean, 1 - least)));
  // The fit's expectations explain a part of the outcomes' variance, and are worth more trials for
  // that. One trial of the greatest variance is added to each side, so that few trials gain little.
  const double added = 0.25 / evidence.effective_size(weights);
  const auto variance = [&](const arma::vec& values) {
    return arma::dot(weights, arma::square(values - arma::dot(weights, values)));
  };
  const double left = evidence.sampling == Sampling::by_class
                          ? variance_within_classes(evidence, errors)
                          : variance(errors);
  const double per_trial =
      (left + added) / (variance(outcomes) + added) / size +
      variance_from_shares(evidence, errors) / (value * (1 - value) + 0.25 / size);
  return binomial_estimate(value, 1 / (per_trial + 1 / evidence.unlabeled_size));
}

Estimate accuracy_estimate(const WeightedTrials& evidence) {
  return powered_estimate(
      evidence, evidence.trials.hits(), confidences_of(evidence.calibrated),
      arma::dot(confidences_of(evidence.unlabeled), evidence.unlabeled_weights));
}

std::optional<Estimate> auc_estimate(const WeightedTrials& evidence, std::size_t k) {
  const std::optional<RocArea> ranking = roc_area_of(evidence, k, evidence.weights % evidence.met);
  if (!ranking) return {};
  // Hanley and McNeil's variance (1982), with the same size on both sides (Newcombe 2006), is
  // that of a rate in this many trials.
  const auto [area, own, others] = *ranking;
  const double pairs_shared = (1 - area) / (2 - area) + area / (1 + area);
  const double size = own * others / (1 + ((own + others) / 2 - 1) * pairs_shared);
  const double worth =
      evidence.independent_size(evidence.weights) / evidence.effective_size(evidence.weights);
  return binomial_estimate(area, size * worth);
}

bool ranks_beat_chance(const WeightedTrials& evidence) {
  double sum = 0;
  double classes = 0;
  for (std::size_t k = 0; k < evidence.unlabeled.n_rows; ++k) {
    if (const std::optional<RocArea> ranking = roc_area_of(evidence, k, evidence.met)) {
      const auto [area, own, others] = *ranking;
      sum += (area - 0.5) / std::sqrt((own + others + 1) / (12 * own * others));
      ++classes;
    }
  }
  // K deviations have K − 1 degrees of freedom. And each pair of rows counts twice, since each of
  // the two helped to answer the other, which doubles the variance.
  return classes > 1 && sum > z90 * std::sqrt(2 * classes * classes / (classes - 1));
}

// Bonett and Price (2012): Wald's interval for paired proportions, after one more win and one more
// loss, which keeps it honest for few trials.
Estimate gain_estimate(const WeightedTrials& evidence, const arma::vec& baseline_hits) {
  const arma::vec differences = evidence.trials.hits() - baseline_hits;
  const arma::vec weights = arma::normalise(evidence.weights, 1);
  const double size = evidence.effective_size(weights);
  const double wins = (size * arma::accu(weights % (differences > 0)) + 1) / (size + 2);
  const double losses = (size * arma::accu(weights % (differences < 0)) + 1) / (size + 2);
  const double center = wins - losses;
  const double reach = z90 * std::sqrt((wins + losses - center * center) / (size + 2) +
                                       variance_from_shares(evidence, differences));
  return {arma::dot(weights, differences), std::max(-1.0, center - reach),
          std::min(1.0, center + reach)};
}

}  // namespace semisup
