#include "assessment/support.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>

#include "assessment/contrasts.hpp"
#include "assessment/intervals.hpp"
#include "assessment/quantification.hpp"

namespace semisup {
namespace {

Support supported(WeightedTrials evidence, Sampling sampling) {
  evidence.sampling = sampling;
  const Estimate accuracy = accuracy_estimate(evidence);
  return {.evidence = std::move(evidence), .accuracy = accuracy, .sampling = sampling};
}

Support withheld_for_audit(std::string_view cause, Sampling sampling) {
  return {.withheld = fmt::format("{}. An audit of 30 random rows would give an estimate.", cause),
          .sampling = sampling};
}

/// For each trial, 1 if its row has a mark, else 0. The `marks` may be empty.
arma::vec marked_trials(const WeightedTrials& evidence, const Problem& problem,
                        const arma::uvec& marks) {
  if (marks.empty()) return arma::zeros(evidence.trials.size());
  const arma::uvec rows = problem.labels.labeled_rows().eval()(evidence.places);
  return arma::conv_to<arma::vec>::from(marks(rows) > 0);
}

bool classes_differ(const WeightedTrials& evidence) {
  const arma::vec others = evidence.unlabeled * evidence.unlabeled_weights;
  const arma::vec tried = evidence.calibrated * evidence.weights;
  const arma::vec variances =
      arma::square(evidence.unlabeled) * evidence.unlabeled_weights - arma::square(others) +
      arma::square(evidence.calibrated) * evidence.weights - arma::square(tried);
  // Probabilities that hardly vary differ between the folds' fits and the whole one by more than
  // their spread, so they count as varying at least a tenth as much as the labels do.
  const arma::vec errors =
      arma::sqrt(arma::max(variances / 2, others % (1 - others) / 10 + 1e-6) *
                 (1 / evidence.effective_size(evidence.weights) + 1 / evidence.unlabeled_size));
  // Reweighting widens the intervals, so it needs a difference that chance gives this seldom.
  constexpr double false_alarm_rate = 0.005;
  const double critical =
      -boost::math::quantile(boost::math::normal(), false_alarm_rate / 2 / others.n_elem);
  return arma::any(arma::abs(tried - others) > critical * errors);
}

/// Gives each class's trials the class's share of the weight.
arma::vec weights_by_class(const WeightedTrials& evidence) {
  const arma::uvec& classes = evidence.trials.classes;
  arma::vec sums(evidence.shares.size());
  for (std::size_t i = 0; i < classes.n_elem; ++i) sums[classes[i]] += evidence.weights[i];
  arma::vec weights = evidence.weights / (sums(classes) + 1e-300);
  for (std::size_t i = 0; i < classes.n_elem; ++i) weights[i] *= evidence.shares[classes[i]].value;
  return arma::normalise(weights, 1);
}

/// Each trial's stratum, where the strata part the unlabeled rows at the shares `edges`.
arma::uvec strata_at(const arma::vec& ranks, const arma::vec& edges) {
  arma::uvec strata(ranks.n_elem);
  for (std::size_t j = 1; j + 1 < edges.n_elem; ++j) strata += ranks >= edges[j];
  return strata;
}

/// Post-stratifies by the unlabeled rows' confidence, finely at the low end where picks crowd, and
/// then by the predicted class. Each stratum counts one trial more than it has, which stands for
/// "as right as it is sure".
arma::vec weights_by_confidence(const WeightedTrials& evidence) {
  const arma::vec edges{0, 1.0 / 64, 1.0 / 16, 0.25, 0.5, 0.75, 1};
  const std::size_t n = evidence.trials.size();
  const arma::uvec strata =
      strata_at(ranks_among(confidences_of(evidence.trials.probabilities),
                            evidence.unlabeled_confidence, evidence.unlabeled_weights),
                edges);
  arma::vec weights = n * evidence.weights;
  arma::vec sums(edges.n_elem - 1, arma::fill::ones);
  for (std::size_t i = 0; i < n; ++i) sums[strata[i]] += weights[i];
  weights %= (arma::diff(edges) / sums).eval()(strata);

  const arma::uvec answers = answers_in(evidence.calibrated);
  const arma::uvec unlabeled_answers = answers_in(evidence.unlabeled);
  const double one_trial = 1 / evidence.effective_size(weights);
  arma::vec wanted(evidence.unlabeled.n_rows, arma::fill::value(one_trial));
  arma::vec held = wanted;
  for (std::size_t i = 0; i < unlabeled_answers.n_elem; ++i) {
    wanted[unlabeled_answers[i]] += evidence.unlabeled_weights[i];
  }
  for (std::size_t i = 0; i < n; ++i) held[answers[i]] += weights[i];
  return arma::accu(weights) * arma::normalise(weights % wanted(answers) / held(answers), 1);
}

/// Post-stratifies by the quarters of the unlabeled rows on a contrast. Unset unless the two
/// overlap: each quarter must have half of its due.
std::optional<arma::vec> weights_in_overlap(const arma::vec& given, const Contrast& contrast) {
  const arma::uvec measured = arma::find_finite(contrast.ranks);
  const arma::uvec strata = strata_at(contrast.ranks(measured), arma::linspace(0, 1, 5));
  const arma::vec own = arma::normalise(given(measured), 1);
  arma::vec sums(4);
  for (std::size_t i = 0; i < own.n_elem; ++i) sums[strata[i]] += own[i];
  if (sums.min() < 1.0 / 8) return {};
  arma::vec weights(given.n_elem);
  weights(measured) = own / (4 * sums(strata));
  return weights;
}

/// The trials come from a few fits that lack a fold, each of which is more or less sure than the
/// whole one. That moves all their ranks at once, so the gap must also be large enough to matter.
bool confidence_differs(const WeightedTrials& evidence) {
  const Estimate tried =
      binomial_estimate(arma::dot(confidences_of(evidence.calibrated), evidence.weights),
                        evidence.effective_size(evidence.weights));
  const double others = arma::dot(confidences_of(evidence.unlabeled), evidence.unlabeled_weights);
  return others < tried.low || others > tried.high;
}

/// Assumes that rows of like confidence are equally often right. But a fit misses a pick more than
/// it would a random label, so the estimate errs low, and its interval reaches as far up as down.
///
/// A pick far from all other labels may even be right about a cluster of its own, though wrong when
/// it is held out. The accuracy is then the share of the rows that follow their nearest label. If
/// that reading lies in the interval, the estimate goes halfway to it.
Support support_of_picks(WeightedTrials evidence, const Contrasts& contrasts, bool far_apart) {
  evidence.weights = weights_by_confidence(evidence);
  Support support = supported(std::move(evidence), Sampling::picked);
  auto& [value, low, high] = support.accuracy;
  high = std::clamp(2 * value - low, high, 1.0);
  if (!far_apart) return support;
  if (contrasts.like_nearest_label > high + 1e-9) {
    return withheld_for_audit(
        "The labeled rows were picked far apart, so each answers for rows that no other label can "
        "check",
        Sampling::picked);
  }
  value = std::clamp((value + contrasts.like_nearest_label) / 2, value, high);
  return support;
}

/// Weights on one measure mend only a part of a shift, so the interval allows for as much again.
Support support_of_shifted(WeightedTrials evidence) {
  const double plain =
      arma::dot(evidence.trials.hits(), arma::normalise(evidence.trials.weights, 1));
  Support support = supported(std::move(evidence), Sampling::shifted);
  auto& [value, low, high] = support.accuracy;
  low = std::clamp(low - (plain - value), 0.0, low);
  high = std::clamp(high - (plain - value), high, 1.0);
  return support;
}

/// Without an audit, lone labels may also have been sought, one for each class. If that reading
/// lies outside the interval, the interval takes in both.
Support support_of_random(const WeightedTrials& evidence, const WeightedTrials& of_met_classes) {
  Support support = supported(evidence, Sampling::random);
  const Estimate sought = accuracy_estimate(of_met_classes);
  if (sought.value > support.accuracy.high) support.accuracy.high = sought.high;
  return support;
}

/// From all labels, by how they seem to have been chosen.
Support support_of_labels(const WeightedTrials& all, const Problem& problem,
                          const Context& context) {
  // A figure for hardly more than half of the rows would be misread. And where a shift has made so
  // many unfamiliar, those that are left are too like the labels to show it.
  if (all.covers < 0.6) {
    return withheld_for_audit(
        fmt::format("{:.0f}% of the unlabeled rows are unlike all labeled ones",
                    100 * (1 - all.covers)),
        Sampling::shifted);
  }
  WeightedTrials evidence = all;
  evidence.weights = arma::normalise(all.weights % all.met, 1);
  if (evidence.unlabeled_rows.empty()) return supported(all, Sampling::random);

  // Equally many labels of each class are a design, not a chance.
  const arma::uvec counts = problem.labels.counts();
  const bool designed = counts.min() == counts.max();
  const bool by_class = designed || !problem.shares.empty() || classes_differ(evidence);
  // Votes answer for classes that have no label, which only a random sample can speak for.
  const double unchecked =
      arma::accu(evidence.unlabeled.rows(arma::find(counts == 0)) * evidence.unlabeled_weights);
  if (!problem.votes.empty() && (by_class || arma::accu(counts > 0) < 2) && unchecked > 0.1) {
    return withheld_for_audit("Many rows are of classes that have no true label",
                              Sampling::by_class);
  }
  if (by_class) estimate_shares(evidence, problem);
  if (designed) evidence.weights = weights_by_class(evidence);

  Contrasts contrasts = contrasts_of(evidence, problem, context);
  if (!confidence_differs(evidence)) contrasts.confidence = {};
  const bool far_apart =
      contrasts.nearness.lower() || arma::any(marked_trials(all, problem, problem.suggested));
  const Contrast& shift = *std::ranges::max(
      {&contrasts.confidence, &contrasts.nearness, &contrasts.side}, {}, &Contrast::deviation);
  if (shift.higher()) {
    const std::optional<arma::vec> weights = weights_in_overlap(evidence.weights, shift);
    if (!weights && far_apart && !problem.suggested.empty()) {
      return withheld_for_audit("The picked rows differ too much from the others",
                                Sampling::picked);
    }
    if (!weights) {
      return withheld_for_audit(
          "The labeled rows differ from the others, as if they were all of one batch",
          Sampling::shifted);
    }
    if (!far_apart) {
      evidence.weights = *weights;
      if (!by_class) return support_of_shifted(std::move(evidence));
    }
  }
  if (far_apart || (!designed && contrasts.confidence.lower())) {
    // Picks seek out new classes, so they cannot tell how common those are.
    if (arma::mean(all.met) < 0.9) {
      return withheld_for_audit("Many classes have only one label, and more may have none",
                                Sampling::picked);
    }
    return support_of_picks(std::move(evidence), contrasts, far_apart);
  }
  if (!by_class) return support_of_random(all, evidence);
  evidence.weights = weights_by_class(evidence);
  return supported(std::move(evidence), Sampling::by_class);
}

/// Assumes only that the audited rows were drawn at random.
Support support_of_audit(WeightedTrials evidence, const Problem& problem) {
  const arma::vec audited = marked_trials(evidence, problem, problem.audited);
  const arma::uvec rows = problem.labels.labeled_rows().eval()(evidence.places);
  evidence.weights = arma::normalise(audited % problem.row_weights().eval()(rows), 1);
  evidence.mutual *= arma::mean(audited);
  return supported(std::move(evidence), Sampling::audit);
}

}  // namespace

bool has_audit(const Problem& problem, const arma::uvec& rows) {
  return !problem.audited.empty() && arma::accu(problem.audited(rows) > 0) >= least_audit;
}

Support support_of(const Problem& problem, const Fit& fit, const Context& context) {
  const bool tried = !fit.held_out.empty() && !fit.held_out.is_zero();
  if (!tried && !problem.votes.empty()) {
    return withheld_for_audit(
        "Votes cannot show the errors that they share, and true labels are lacking",
        Sampling::by_class);
  }
  if (!tried && !problem.rest) {
    return {.withheld = fmt::format("No label can be held out to check the answers, since {}.",
                                    why_none_is_held_out(problem)),
            .sampling = Sampling::by_class};
  }
  // An audit is drawn from all rows, the unfamiliar ones too.
  const WeightedTrials evidence = tried ? trials_of(problem, fit, {}) : WeightedTrials{};
  if (!has_audit(problem, problem.labels.labeled_rows().eval()(evidence.places))) {
    if (problem.rest) {
      return withheld_for_audit(
          "Labels of the known classes cannot show how many rows of the rest are taken for them",
          Sampling::by_class);
    }
    return support_of_labels(
        fit.unfamiliar.empty() ? evidence : trials_of(problem, fit, fit.unfamiliar), problem,
        context);
  }
  Support audited = support_of_audit(evidence, problem);
  if (problem.rest || arma::all(marked_trials(evidence, problem, problem.audited))) return audited;
  // The other labels join it if they can stand by themselves, agree with it and sharpen it.
  Support pooled = support_of_labels(evidence, problem, context);
  const auto [value, low, high] = audited.accuracy;
  const bool joins = pooled.evidence && low <= pooled.accuracy.value &&
                     pooled.accuracy.value <= high &&
                     pooled.accuracy.high - pooled.accuracy.low < high - low;
  return joins ? pooled : audited;
}

}  // namespace semisup
