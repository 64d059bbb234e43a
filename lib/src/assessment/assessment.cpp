#include "assessment/assessment.hpp"

#include <fmt/format.h>

#include <cmath>

#include "assessment/acceptance.hpp"
#include "assessment/intervals.hpp"
#include "core/remark.hpp"
#include "data/targets.hpp"

namespace semisup {
namespace {

/// Of the unlabeled rows; with an interval only if the class has a trial.
Estimate unlabeled_share(const WeightedTrials& evidence, std::size_t k) {
  if (!evidence.shares.empty() &&
      (evidence.sampling == Sampling::by_class || evidence.share_variances.max() == 0)) {
    return evidence.shares[k];
  }
  const double expected = arma::dot(evidence.unlabeled.row(k), evidence.unlabeled_weights);
  const arma::vec own = indicator(evidence.trials.classes, k);
  if (own.max() == 0) return {.value = expected};
  return powered_estimate(evidence, own, evidence.calibrated.row(k).t(), expected);
}

void assess_classes(const WeightedTrials& evidence, const Problem& problem,
                    Assessment& assessment) {
  const arma::vec given = label_weights(problem) / arma::accu(problem.row_weights());
  const double others = std::max(0.0, 1 - arma::accu(given));
  const arma::uvec answers = arma::index_max(evidence.trials.probabilities, 0).t();
  const arma::uvec unlabeled_answers = arma::index_max(evidence.unlabeled, 0).t();
  const arma::vec hits = evidence.trials.hits();
  assessment.classes.resize(given.n_elem);
  for (std::size_t k = 0; k < given.n_elem; ++k) {
    ClassAssessment& own = assessment.classes[k];
    const auto [value, low, high] = unlabeled_share(evidence, k);
    assessment.guessing = std::max(assessment.guessing.value_or(0), value);
    if (!std::isnan(low)) {
      own.share = {given[k] + others * value, given[k] + others * low, given[k] + others * high};
    }
    const double answered = arma::dot(evidence.unlabeled_weights, indicator(unlabeled_answers, k));
    own.recall = rate_estimate(evidence, hits, indicator(evidence.trials.classes, k),
                               value * evidence.unlabeled_size);
    own.precision =
        rate_estimate(evidence, hits, indicator(answers, k), answered * evidence.unlabeled_size);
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

void remark_on_sampling(const WeightedTrials& evidence, const Problem& problem, Summary& summary) {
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

/// `evidence` is unset if no label could be held out.
Acceptance acceptance(const std::optional<WeightedTrials>& evidence, const Problem& problem,
                      double precision, Fit& fit) {
  const auto threshold = evidence ? accepting_threshold(*evidence, precision) : std::nullopt;
  if (!threshold) {
    const std::optional<double> needed =
        evidence ? labels_to_accept(*evidence, precision) : std::log(0.1) / std::log(precision);
    fit.summary.warnings.emplace_back(
        Topic::acceptance,
        shortfall_warning(precision, needed, arma::accu(problem.labels.counts())));
    return {};
  }
  arma::uvec accepted = confidences_of(fit.probabilities) >= *threshold;
  accepted(fit.unfamiliar).zeros();
  const arma::uvec rows = problem.labels.unlabeled_rows();
  return {threshold, arma::accu(accepted(rows)) / std::max<double>(1, rows.n_elem),
          precision_above(*evidence, *threshold)};
}

}  // namespace

void assess(Fit& fit, const Problem& problem, double precision) {
  Assessment assessment{.candidates = fit.candidates};
  assessment.classes.resize(problem.labels.classes());
  std::optional<WeightedTrials> weighed;
  if (!fit.held_out.empty() && !fit.held_out.is_zero()) {
    const WeightedTrials& evidence = weighed.emplace(weigh_trials(problem, fit));
    assessment.accuracy =
        powered_estimate(evidence, evidence.trials.hits(), confidences_of(evidence.calibrated),
                         arma::dot(confidences_of(evidence.unlabeled), evidence.unlabeled_weights));
    assessment.beats_guessing = ranks_beat_chance(evidence);
    assess_classes(evidence, problem, assessment);
    judge_gain(evidence, problem, fit.baseline, assessment);
    remark_on_sampling(evidence, problem, fit.summary);
  }
  if (precision > 0) assessment.accepted = acceptance(weighed, problem, precision, fit);
  fit.summary.assessment = std::move(assessment);
}

}  // namespace semisup
