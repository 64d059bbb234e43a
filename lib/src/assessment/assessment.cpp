#include "assessment/assessment.hpp"

#include <fmt/format.h>

#include <cmath>

#include "assessment/acceptance.hpp"
#include "assessment/intervals.hpp"
#include "core/remark.hpp"
#include "data/targets.hpp"

namespace semisup {
namespace {

bool has_trials(const Fit& fit) { return !fit.held_out.is_zero() && !fit.held_out.empty(); }

/// Of the unlabeled rows; with an interval only if the class has a trial.
Estimate open_share(const WeightedTrials& evidence, std::size_t k) {
  if (!evidence.shares.empty() &&
      (evidence.sampling == Sampling::by_class || evidence.share_variances.max() == 0)) {
    return evidence.shares[k];
  }
  const double expected = arma::dot(evidence.open.row(k), evidence.open_weights);
  const arma::vec own = indicator(evidence.trials.classes, k);
  if (own.max() == 0) return {.value = expected};
  return powered_estimate(evidence, own, evidence.calibrated.row(k).t(), expected);
}

void assess_classes(const WeightedTrials& evidence, const Problem& problem,
                    Assessment& assessment) {
  const arma::vec given = label_weights(problem) / arma::accu(problem.row_weights());
  const double open = std::max(0.0, 1 - arma::accu(given));
  const arma::uvec answers = arma::index_max(evidence.trials.probabilities, 0).t();
  const arma::uvec open_answers = arma::index_max(evidence.open, 0).t();
  const arma::vec hits = evidence.trials.hits();
  assessment.classes.resize(given.n_elem);
  for (std::size_t k = 0; k < given.n_elem; ++k) {
    ClassAssessment& own = assessment.classes[k];
    const auto [value, low, high] = open_share(evidence, k);
    assessment.guessing = std::max(assessment.guessing.value_or(0), value);
    if (!std::isnan(low)) {
      own.share = {given[k] + open * value, given[k] + open * low, given[k] + open * high};
    }
    const double answered = arma::dot(evidence.open_weights, indicator(open_answers, k));
    own.recall = rate_estimate(evidence, hits, indicator(evidence.trials.classes, k),
                               value * evidence.open_size);
    own.precision =
        rate_estimate(evidence, hits, indicator(answers, k), answered * evidence.open_size);
    own.auc = auc_estimate(evidence, k);
  }
}

void judge_gain(const WeightedTrials& evidence, const Problem& problem, const arma::mat& baseline,
                Assessment& assessment) {
  if (baseline.empty() || problem.labels.unlabeled_rows().empty()) return;
  const Estimate gain = gain_estimate(evidence, evidence.hits_of(baseline));
  assessment.gain = gain;
  // A fit that tells nothing can beat another only by luck.
  assessment.verdict = gain.low > 0 && assessment.beats_guessing ? Verdict::helped
                       : gain.high < 0                           ? Verdict::hurt
                                                                 : Verdict::cannot_tell;
}

std::string shortfall_warning(double precision, std::optional<double> needed, double labels) {
  const std::string start =
      fmt::format("no row is accepted, since these labels cannot show that any are {:g}% right; ",
                  100 * precision);
  if (!needed) return start + "the fit is that sure of hardly any row, so ask for less";
  // It may have fallen short by bad luck, so never promise that the present number would do.
  const double more = std::max(*needed - labels, labels / 2);
  const double step = std::pow(10, std::floor(std::log10(std::max(more, 10.0) / 2)));
  return start +
         fmt::format("about {:.0f} more, drawn at random, might", step * std::ceil(more / step));
}

}  // namespace

void assess(Fit& fit, const Problem& problem, const arma::mat& baseline) {
  Summary& summary = fit.summary;
  Assessment& assessment = summary.assessment ? *summary.assessment : summary.assessment.emplace();
  assessment.classes.resize(problem.labels.classes());
  if (!has_trials(fit)) return;
  const WeightedTrials evidence = weigh_trials(problem, fit);
  assessment.accuracy =
      powered_estimate(evidence, evidence.trials.hits(), confidences_of(evidence.calibrated),
                       arma::dot(confidences_of(evidence.open), evidence.open_weights));
  assessment.beats_guessing = ranks_beat_chance(evidence);
  assess_classes(evidence, problem, assessment);
  judge_gain(evidence, problem, baseline, assessment);

  if (evidence.sampling == Sampling::audit) {
    summary.notes.push_back(remark(Topic::estimates,
                                   "the estimates rest on the {} audited rows alone",
                                   evidence.trials.size()));
  } else if (evidence.sampling == Sampling::by_confidence) {
    summary.notes.emplace_back(
        Topic::estimates,
        "the labeled rows are harder or easier than the others, so the estimates are reweighted by "
        "confidence");
  } else if (evidence.sampling == Sampling::by_class && problem.shares.empty()) {
    summary.notes.emplace_back(
        Topic::estimates,
        "the labels seem to be chosen class by class, so the estimates are reweighted by the "
        "classes' estimated shares");
  }
}

void assess_gain(Fit& fit, const Problem& problem, const arma::mat& baseline) {
  if (!has_trials(fit)) return;
  judge_gain(weigh_trials(problem, fit), problem, baseline, *fit.summary.assessment);
}

void assess_precision(Fit& fit, const Problem& problem, double precision) {
  Acceptance& accepted = fit.summary.assessment->accepted.emplace();
  std::optional<double> needed = std::log(0.1) / std::log(precision);
  if (has_trials(fit)) {
    const WeightedTrials evidence = weigh_trials(problem, fit);
    accepted.threshold = accepting_threshold(evidence, precision);
    if (accepted.threshold) {
      const arma::vec open = confidences_of(fit.probabilities)(problem.labels.unlabeled_rows());
      accepted.share = arma::accu(open >= *accepted.threshold) / std::max<double>(1, open.n_elem);
      accepted.precision = precision_above(evidence, *accepted.threshold);
      return;
    }
    needed = labels_to_accept(evidence, precision);
  }
  fit.summary.warnings.emplace_back(
      Topic::acceptance, shortfall_warning(precision, needed, arma::accu(problem.labels.counts())));
}

}  // namespace semisup
