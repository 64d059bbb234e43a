#include "assessment/acceptance.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace semisup {
namespace {

constexpr double acceptance_risk = 0.1;

/// The chance of at most so many errors in `size` trials, if the true precision were only this.
double binomial_p_value(double size, double errors, double precision) {
  return errors < size ? boost::math::ibeta(size - errors, errors + 1, precision) : 1;
}

/// The trials that are at least as sure as a threshold, in effective numbers.
struct SurestTrials {
  double threshold;
  double size;
  double errors;
  double expected_errors;
};

/// From the highest threshold down. Only those are kept at which one more error is allowed, since
/// any between is harder to pass than the next; and the last.
std::vector<SurestTrials> thresholds_to_test(const WeightedTrials& evidence, double precision) {
  const arma::vec confidence = confidences_of(evidence.trials.probabilities);
  const arma::vec doubt = 1 - confidences_of(evidence.calibrated);
  const arma::vec hits = evidence.trials.hits();
  const arma::uvec order = arma::stable_sort_index(confidence, "descend");
  const double usual_weight = arma::dot(evidence.weights, arma::normalise(evidence.weights, 1));
  std::vector<SurestTrials> tests;
  arma::vec unit_weights(evidence.trials.units.max() + 1);
  double total = 0, squares = 0, errors = 0, expected = 0, allowed = 0;
  for (std::size_t at = 0; at < order.n_elem; ++at) {
    const std::size_t i = order[at];
    const double weight = evidence.weights[i];
    squares += weight * (2 * unit_weights[evidence.trials.units[i]] + weight);
    unit_weights[evidence.trials.units[i]] += weight;
    total += weight;
    errors += weight * (1 - hits[i]);
    expected += weight * doubt[i];
    const bool last = at + 1 == order.n_elem;
    if (total == 0 || (!last && confidence[order[at + 1]] == confidence[i])) continue;
    // An error that these trials happen to lack could be one of the heavier ones.
    const double size = std::min(total * total / squares, total / usual_weight);
    const double before = allowed;
    while (binomial_p_value(size, allowed, precision) <= acceptance_risk) ++allowed;
    if (allowed > before || (last && allowed > 0)) {
      tests.push_back({confidence[i], size, size * errors / total, size * expected / total});
    }
  }
  return tests;
}

}  // namespace

std::optional<double> accepting_threshold(const WeightedTrials& evidence, double precision) {
  const std::vector<SurestTrials> tests = thresholds_to_test(evidence, precision);
  // The search starts where the fit's own confidence promises the clearest result.
  auto test = std::ranges::min_element(tests, {}, [&](const SurestTrials& surest) {
    return binomial_p_value(surest.size, surest.expected_errors, precision);
  });
  std::optional<double> threshold;
  for (; test != tests.end(); ++test) {
    // The margin is for rounding in the weights.
    if (binomial_p_value(test->size, test->errors, precision) > acceptance_risk + 1e-9) break;
    threshold = test->threshold;
  }
  return threshold;
}

double threshold_for_model(const Fit& fit, const Problem& problem, double precision,
                           const Context& context) {
  const Acceptance& accepted = *fit.summary.assessment->accepted;
  if (!accepted.threshold) return arma::datum::inf;
  const double own = *accepted.threshold;
  const arma::uvec& rows = fit.evidence->unlabeled_rows;
  const arma::vec& fit_confidence = fit.evidence->unlabeled_confidence;
  const arma::uvec kept = arma::find(fit_confidence >= own);
  if (rows.empty() || kept.empty()) return own;
  const arma::mat answers =
      fit.model->predict_with(problem.features.select(rows), problem.votes.select(rows), context);
  const arma::vec confidence = confidences_of(answers);
  const double margin = std::max(0.0, accepted.precision->low - precision);
  const double wanted = arma::mean(fit_confidence(kept)) - margin - 1e-6;

  double threshold = arma::datum::inf;
  double right = 0;
  const arma::uvec order = arma::stable_sort_index(confidence, "descend");
  const std::size_t above = arma::accu(confidence >= own);
  for (std::size_t count = 1; count <= above; ++count) {
    const std::size_t i = order[count - 1];
    right += fit.probabilities(answers.col(i).index_max(), rows[i]);
    const bool tied = count < above && confidence[order[count]] == confidence[i];
    if (!tied && right >= wanted * count) threshold = count == above ? own : confidence[i];
  }
  return threshold;
}

std::optional<double> labels_to_accept(const WeightedTrials& evidence, double precision) {
  constexpr double most_trials = 1e6;
  const arma::vec doubts = arma::sort(1 - confidences_of(evidence.unlabeled));
  std::optional<double> fewest;
  for (int tenths = 1; tenths <= 10; ++tenths) {
    const double error_rate = arma::mean(doubts.head((doubts.n_elem * tenths + 9) / 10));
    double size = 1;
    while (size < most_trials &&
           binomial_p_value(size, size * error_rate, precision) > acceptance_risk) {
      size = std::ceil(1.05 * size);
    }
    const double labels = size * 10 / tenths;
    if (size < most_trials && labels < fewest.value_or(arma::datum::inf)) fewest = labels;
  }
  return fewest;
}

}  // namespace semisup
