#include "assessment/weighted_trials.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>

#include "assessment/quantification.hpp"
#include "core/random.hpp"
#include "data/targets.hpp"
#include "model/tempered_model.hpp"
#include "validation/calibration.hpp"

namespace semisup {
namespace {

/// Reweighting widens the intervals, so it needs a difference that chance gives this seldom.
constexpr double false_alarm_rate = 0.005;

double critical_deviation(double tests) {
  return -boost::math::quantile(boost::math::normal(), false_alarm_rate / 2 / tests);
}

/// For each trial, the share of the unlabeled rows that are less sure; ties count half.
arma::vec confidence_ranks(const WeightedTrials& evidence) {
  const arma::vec sorted = arma::sort(evidence.unlabeled_confidence);
  arma::vec ranks = confidences_of(evidence.trials.probabilities);
  return ranks.transform([&](double confidence) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), confidence);
    return ((first - sorted.begin()) + (last - first) / 2.0) / sorted.n_elem;
  });
}

double pooled_size(const WeightedTrials& evidence, const arma::vec& weights) {
  return 1 / (1 / evidence.effective_size(weights) + 1 / evidence.unlabeled_size);
}

bool confidences_differ(const WeightedTrials& evidence, const arma::vec& weights) {
  const double shift = arma::dot(weights, confidence_ranks(evidence)) - 0.5;
  return std::abs(shift) * std::sqrt(12 * pooled_size(evidence, weights)) > critical_deviation(1);
}

bool classes_differ(const WeightedTrials& evidence) {
  const arma::vec others = evidence.unlabeled * evidence.unlabeled_weights;
  const arma::vec tried = evidence.calibrated * evidence.weights;
  const arma::vec variances =
      arma::square(evidence.unlabeled) * evidence.unlabeled_weights - arma::square(others) +
      arma::square(evidence.calibrated) * evidence.weights - arma::square(tried);
  const arma::vec errors =
      arma::sqrt((variances / 2 + 1e-6) / pooled_size(evidence, evidence.weights));
  return arma::any(arma::abs(tried - others) > critical_deviation(others.n_elem) * errors);
}

/// Gives each class's trials the class's share of the weight.
arma::vec weights_by_class(const WeightedTrials& evidence) {
  const arma::uvec& classes = evidence.trials.classes;
  arma::vec sums(evidence.shares.size());
  for (std::size_t i = 0; i < classes.n_elem; ++i) sums[classes[i]] += evidence.weights[i];
  arma::vec weights = evidence.weights / sums(classes);
  for (std::size_t i = 0; i < classes.n_elem; ++i) weights[i] *= evidence.shares[classes[i]].value;
  return arma::normalise(weights, 1);
}

/// Post-stratifies by the quarters of the unlabeled rows' confidence, then by the predicted class.
/// Each stratum counts one trial more than it has, which stands for "as right as it is sure".
arma::vec weights_by_confidence(const WeightedTrials& evidence) {
  constexpr std::size_t strata = 4;
  const std::size_t n = evidence.trials.size();
  const arma::uvec stratum = arma::conv_to<arma::uvec>::from(
      arma::clamp(arma::floor(strata * confidence_ranks(evidence)), 0, strata - 1));
  arma::vec weights = n * evidence.weights;
  arma::vec sums(strata, arma::fill::ones);
  for (std::size_t i = 0; i < n; ++i) sums[stratum[i]] += weights[i];
  weights /= strata * sums(stratum);

  const arma::uvec answers = arma::index_max(evidence.calibrated, 0).t();
  const arma::uvec unlabeled_answers = arma::index_max(evidence.unlabeled, 0).t();
  const double one_trial = 1 / evidence.effective_size(weights);
  arma::vec wanted(evidence.unlabeled.n_rows, arma::fill::value(one_trial));
  arma::vec held = wanted;
  for (std::size_t i = 0; i < unlabeled_answers.n_elem; ++i) {
    wanted[unlabeled_answers[i]] += evidence.unlabeled_weights[i];
  }
  for (std::size_t i = 0; i < n; ++i) held[answers[i]] += weights[i];
  return arma::accu(weights) * arma::normalise(weights % wanted(answers) / held(answers), 1);
}

void reweight(WeightedTrials& evidence, const Problem& problem) {
  // Equally many labels of each class are a design, not a chance.
  const arma::uvec counts = problem.labels.counts();
  const bool designed = counts.min() == counts.max();
  const bool by_class = designed || !problem.shares.empty() || classes_differ(evidence);
  arma::vec weights = evidence.weights;
  if (by_class) {
    estimate_shares(evidence, problem);
    weights = weights_by_class(evidence);
  }
  if (!designed && confidences_differ(evidence, weights)) {
    evidence.sampling = Sampling::by_confidence;
    evidence.weights = weights_by_confidence(evidence);
  } else if (by_class) {
    evidence.sampling = Sampling::by_class;
    evidence.weights = weights;
  }
}

/// Keeps only the audited rows' answers, if there are enough to say anything.
bool keep_audited(arma::mat& held_out, const Problem& problem) {
  constexpr std::size_t fewest = 10;
  if (problem.audited.empty()) return false;
  const arma::uvec audited = problem.audited(problem.labels.labeled_rows());
  if (arma::accu(audited(tried_places(held_out)) > 0) < fewest) return false;
  held_out.cols(arma::find(audited == 0)).zeros();
  return true;
}

}  // namespace

double WeightedTrials::effective_size(const arma::vec& some_weights) const {
  const arma::uvec& units = trials.units;
  arma::vec sums(units.max() + 1);
  for (std::size_t i = 0; i < units.n_elem; ++i) sums[units[i]] += some_weights[i];
  const double total = arma::accu(sums);
  return total > 0 ? total * total / arma::dot(sums, sums) : 0;
}

WeightedTrials weigh_trials(const Problem& problem, const Fit& fit) {
  const Labels& labels = problem.labels;
  TrialDesign design(problem);
  const arma::vec row_weights = problem.row_weights();
  arma::mat held_out = fit.held_out;
  const bool audit = keep_audited(held_out, problem);
  if (audit) design.weights = row_weights(labels.labeled_rows());
  WeightedTrials evidence{.trials = design.trials(held_out),
                          .sampling = audit ? Sampling::audit : Sampling::random,
                          .places = tried_places(held_out)};
  evidence.weights = arma::normalise(evidence.trials.weights, 1);
  Calibration calibration = cross_calibration(evidence.trials, loose_temperature_prior);
  evidence.calibrated = std::move(calibration.probabilities);

  arma::uvec others = labels.unlabeled_rows();
  others = others(arma::find(row_weights(others))).eval();
  if (others.empty()) {
    // The figures are then for new rows like the labeled ones.
    evidence.unlabeled = evidence.calibrated;
    evidence.unlabeled_confidence = confidences_of(evidence.trials.probabilities);
    evidence.unlabeled_weights = evidence.weights;
    evidence.unlabeled_size = arma::datum::inf;
    return evidence;
  }
  const std::size_t enough = std::max<std::size_t>(5000, 500'000 / labels.classes());
  others = others(Random(0, "assessed rows").sample(others.n_elem, enough)).eval();
  const arma::mat probabilities = fit.probabilities.cols(others);
  evidence.unlabeled = tempered(probabilities, calibration.inverse_temperature);
  evidence.unlabeled_confidence = confidences_of(probabilities);
  evidence.unlabeled_weights = arma::normalise(row_weights(others), 1);
  evidence.unlabeled_size =
      std::min(design.units.unlabeled,
               1 / arma::dot(evidence.unlabeled_weights, evidence.unlabeled_weights));
  if (!audit) reweight(evidence, problem);
  return evidence;
}

}  // namespace semisup
