#include "assessment/assessment.hpp"

#include <fmt/format.h>

#include <cmath>

#include "assessment/acceptance.hpp"
#include "assessment/intervals.hpp"
#include "assessment/sources.hpp"
#include "assessment/support.hpp"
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
  if (arma::dot(own, evidence.weights % evidence.met) == 0) return {.value = expected};
  return powered_estimate(evidence, own, evidence.calibrated.row(k).t(), expected);
}

void assess_classes(const WeightedTrials& evidence, const Problem& problem,
                    Assessment& assessment) {
  const arma::vec given = label_weights(problem) / arma::accu(problem.row_weights());
  const double others = evidence.covers * std::max(0.0, 1 - arma::accu(given));
  const arma::uvec answers = answers_in(evidence.trials.probabilities);
  const arma::uvec unlabeled_answers = answers_in(evidence.unlabeled);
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
    own.recall = rate_estimate(evidence, hits, evidence.met % indicator(evidence.trials.classes, k),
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

/// An audit alone needs z² p (1 − p) / 0.05² rows. Other labels count toward that if they are
/// random.
std::size_t audit_for_five_points(const Support& support, std::size_t audited) {
  constexpr double wanted = 0.05;
  double variance = 0.25;
  double have = 0;
  if (support.evidence) {
    const auto [value, low, high] = support.accuracy;
    const double reach = (high - low) / 2;
    if (reach <= wanted) return 0;
    variance = (low + reach) * (1 - low - reach);
    const bool random = support.sampling == Sampling::random || support.sampling == Sampling::audit;
    have = random ? variance * std::pow(z90 / reach, 2) : audited;
  }
  return 10 * std::max(1.0, std::ceil((variance * std::pow(z90 / wanted, 2) - have) / 10));
}

Basis basis_of(const Support& support, const Problem& problem) {
  Basis basis{support.sampling};
  if (const auto& evidence = support.evidence) {
    const arma::uvec rows =
        problem.labels.labeled_rows().eval()(evidence->places(arma::find(evidence->weights)));
    basis.labels = rows.n_elem;
    basis.audited = problem.audited.empty() ? 0 : arma::accu(problem.audited(rows) > 0);
    basis.covers = evidence->covers;
  }
  basis.audit_needed = std::min<std::size_t>(audit_for_five_points(support, basis.audited),
                                             problem.labels.unlabeled_rows().n_elem);
  return basis;
}

Acceptance acceptance(const std::optional<WeightedTrials>& evidence, const Problem& problem,
                      double precision, Fit& fit) {
  if (!evidence) {
    fit.summary.warnings.push_back(
        remark(Topic::acceptance,
               "no row is accepted, since these labels cannot show how right any are; showing "
               "{:g}% takes an audit of at least {:.0f} rows",
               100 * precision,
               std::max<double>(least_audit, std::ceil(std::log(0.1) / std::log(precision)))));
    return {};
  }
  const std::optional<double> threshold = accepting_threshold(*evidence, precision);
  if (!threshold) {
    fit.summary.warnings.emplace_back(
        Topic::acceptance, shortfall_warning(precision, labels_to_accept(*evidence, precision),
                                             arma::accu(evidence->weights > 0)));
    return {};
  }
  arma::uvec accepted = confidences_of(fit.probabilities) >= *threshold;
  accepted(fit.unfamiliar).zeros();
  const arma::uvec rows = problem.labels.unlabeled_rows();
  return {threshold, arma::accu(accepted(rows)) / std::max<double>(1, rows.n_elem),
          precision_above(*evidence, *threshold)};
}

}  // namespace

void assess(Fit& fit, const Problem& problem, double precision, const Context& context) {
  Support support = support_of(problem, fit, context);
  Assessment assessment{.candidates = fit.candidates,
                        .withheld = support.withheld,
                        .basis = basis_of(support, problem)};
  assessment.classes.resize(problem.labels.classes());
  if (!problem.votes.empty()) assessment.votes = assess_sources(problem, fit, support);
  if (precision > 0) assessment.accepted = acceptance(support.evidence, problem, precision, fit);
  if (auto& evidence = support.evidence) {
    assessment.accuracy = support.accuracy;
    assessment.beats_guessing = ranks_beat_chance(*evidence);
    assess_classes(*evidence, problem, assessment);
    judge_gain(*evidence, problem, fit.baseline, assessment);
    fit.evidence = std::make_shared<WeightedTrials>(std::move(*evidence));
  }
  fit.summary.assessment = std::move(assessment);
}

}  // namespace semisup
