#pragma once

#include <optional>

#include "assessment/weighted_trials.hpp"

// Figures from held-out answers, each with a 90% interval.

namespace semisup {

/// A normal variable lies within this many deviations of its mean 90% of the time.
inline constexpr double z90 = 1.6448536269514722;

/// Jeffreys' interval for a rate that was seen in `size` independent trials. A high rate
/// with less than one miss may be 1, and a low one likewise 0 (Brown, Cai and DasGupta 2001).
Estimate binomial_estimate(double rate, double size);

/// The weighted mean of `outcomes`, 0 or 1 each, over the trials where `among` is 1. Unset if there
/// is none. `population` is the number of unlabeled rows that it is to describe.
std::optional<Estimate> rate_estimate(const WeightedTrials& evidence, const arma::vec& outcomes,
                                      const arma::vec& among, double population);

/// How right the answers are that are at least so sure.
std::optional<Estimate> precision_above(const WeightedTrials& evidence, double confidence);

/// The mean of an outcome over the unlabeled rows, by prediction-powered inference (Angelopoulos et
/// al. 2023): the mean that the fit expects there, corrected by how far the trials' `outcomes` lie
/// from what it `expected` of them.
Estimate powered_estimate(const WeightedTrials& evidence, const arma::vec& outcomes,
                          const arma::vec& expected, double open_mean);

/// That of being right.
Estimate accuracy_estimate(const WeightedTrials& evidence);

/// The variance that uncertain class shares add to a weighted mean of `values`.
double variance_from_shares(const WeightedTrials& evidence, const arma::vec& values);

/// The area under the ROC curve of class k against the rest; unset unless both have a trial.
std::optional<Estimate> auc_estimate(const WeightedTrials& evidence, std::size_t k);

/// Whether the trials rank the classes better than chance would, by a one-sided test at 5%.
bool ranks_beat_chance(const WeightedTrials& evidence);

/// How much more often the trials are right than a baseline's, whose `hits` are 0 or 1.
Estimate gain_estimate(const WeightedTrials& evidence, const arma::vec& baseline_hits);

}  // namespace semisup
