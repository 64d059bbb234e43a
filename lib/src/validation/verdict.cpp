#include "validation/verdict.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace semisup {
namespace {

/// A normal variable lies within this many deviations of its mean 90% of the time.
constexpr double z90 = 1.6448536269514722;

}  // namespace

// The trials share their training labels, so their errors are not independent (Bates, Hastie and
// Tibshirani 2023), and each fit lacks some labels. So four count as three.
Estimate accuracy_estimate(const Trials& trials) {
  constexpr double worth = 0.75;
  const double hits = worth * arma::accu(trials.hits());
  const double misses = worth * trials.size() - hits;
  return {hits / (hits + misses), hits > 0 ? boost::math::ibeta_inv(hits, misses + 1, 0.05) : 0,
          misses > 0 ? boost::math::ibeta_inv(hits + 1, misses, 0.95) : 1};
}

// Bonett and Price (2012): Wald's interval for paired proportions, after one more win and one more
// loss, which keeps it honest for few trials.
Estimate gain_estimate(const Trials& method, const Trials& baseline) {
  const arma::vec differences = method.hits() - baseline.hits();
  const double n = differences.n_elem + 2;
  const double wins = (arma::accu(differences > 0) + 1) / n;
  const double losses = (arma::accu(differences < 0) + 1) / n;
  const double center = wins - losses;
  const double reach = z90 * std::sqrt((wins + losses - center * center) / n);
  return {arma::mean(differences), std::max(-1.0, center - reach), std::min(1.0, center + reach)};
}

Verdict verdict_of(const Estimate& gain) {
  if (gain.low > 0) return Verdict::helped;
  return gain.high < 0 ? Verdict::hurt : Verdict::cannot_tell;
}

Assessment assess(const Trials& trials, const std::optional<Trials>& baseline) {
  Assessment assessment;
  if (trials.size() == 0) return assessment;
  assessment.accuracy = accuracy_estimate(trials);
  if (!baseline) return assessment;
  assessment.gain = gain_estimate(trials, *baseline);
  assessment.verdict = verdict_of(*assessment.gain);
  return assessment;
}

}  // namespace semisup
