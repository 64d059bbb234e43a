#include <algorithm>
#include <numbers>
#include <semisup/advice.hpp>
#include <semisup/pipeline.hpp>

#include "assessment/intervals.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "data/targets.hpp"
#include "model/inner_fit.hpp"
#include "validation/folds.hpp"
#include "validation/held_out.hpp"
#include "validation/near_copies.hpp"

namespace semisup {
namespace {

std::size_t mean_training_labels(const std::vector<Fold>& folds) {
  std::size_t sum = 0;
  for (const Fold& fold : folds) sum += arma::accu(fold.training.counts());
  return folds.empty() ? 0 : (sum + folds.size() / 2) / folds.size();
}

/// The same held-out rows, with half the labels to learn from. Every class keeps one.
std::vector<Fold> halved(std::vector<Fold> folds, const Problem& problem, std::uint64_t seed) {
  for (Fold& fold : folds) {
    const std::vector<Fold> halves = problem_folds(problem.with_labels(fold.training), 2, seed);
    if (!halves.empty()) fold.training = halves[0].training;
  }
  return folds;
}

/// Only the answers are wanted, and to assess them would take ten fits more.
std::optional<Pipeline> unassessed(const Learner& learner) {
  const auto* pipeline = dynamic_cast<const Pipeline*>(&learner);
  if (pipeline == nullptr) return {};
  const PipelineOptions& options = pipeline->options();
  return Pipeline({options.method, options.scale, options.represent});
}

/// What the whole fit has over those with fewer labels.
struct Advance {
  /// The share of the unlabeled rows whose answers differ.
  double changed = 0;
  Estimate gain{};
};

/// The held-out labels bound the gain, but are too few to show a small one. The unlabeled rows are
/// many, and the whole fit's probabilities say what each changed answer is worth.
Advance advance_over(const std::vector<Fold>& folds, const Learner& learner, const Problem& problem,
                     const Fit& fit, const Context& context) {
  const WeightedTrials& evidence = *fit.evidence;
  const arma::uvec rows = evidence.unlabeled_rows.empty()
                              ? arma::uvec(problem.labels.labeled_rows().eval()(evidence.places))
                              : evidence.unlabeled_rows;
  arma::mat held_out = fit.held_out;
  Advance advance;
  double expected = 0;
  for (const Fold& fold : folds) {
    const Fit fewer = fit_inner(learner, problem.with_labels(fold.training), quiet(context));
    held_out.cols(places_among_labeled(fold.held_out, problem.labels)) =
        fewer.probabilities.cols(fold.held_out);
    for (std::size_t i = 0; i < rows.n_elem; ++i) {
      const double weight = evidence.unlabeled_weights[i] / folds.size();
      const std::size_t before = fewer.probabilities.col(rows[i]).index_max();
      const std::size_t now = evidence.unlabeled.col(i).index_max();
      advance.changed += before == now ? 0 : weight;
      expected += weight * (evidence.unlabeled(now, i) - evidence.unlabeled(before, i));
    }
  }
  advance.gain = gain_estimate(evidence, evidence.hits_of(held_out));
  advance.gain.value = std::clamp(expected, advance.gain.low, advance.gain.high);
  return advance;
}

/// A fit's noise falls as 1 / √labels, so each doubling changes and gains 1 / √2 of what the last
/// did. At best, every answer that changes turns right.
void forecast_from(const Advance& last, const Fit& fit, LearningCurve& curve) {
  const Assessment& assessment = *fit.summary.assessment;
  const double changed =
      binomial_estimate(last.changed, fit.evidence->unlabeled_weights.n_elem).high;
  const double most = std::min(changed / std::numbers::sqrt2, 1 - assessment.accuracy->low);
  const double likely = std::clamp(last.gain.value / std::numbers::sqrt2, 0.0,
                                   std::min(most, 1 - assessment.accuracy->value));
  curve.forecast = {likely, 0, most};
  // A figure misleads if far more is possible, or if the fit has learned nothing to build on.
  constexpr double large_gain = 0.05;
  if (assessment.beats_guessing && most <= 2 * likely + large_gain) curve.next_gain = likely;
}

}  // namespace

std::optional<LearningCurve> learning_curve(const Problem& given, const Fit& fit,
                                            const Learner& learner, std::size_t halvings,
                                            const Context& context) {
  if (!fit.evidence) return {};
  const SerialBlas serial_blas;
  const Problem problem = with_near_copies_grouped(with_counting_weights(given), context);
  const double accuracy = fit.summary.assessment->accuracy->value;
  LearningCurve curve{.points = {{arma::accu(problem.labels.counts()), accuracy}}};
  const std::optional<Pipeline> plain = unassessed(learner);
  std::vector<Fold> folds = problem_folds(problem, 2, context.seed);
  for (std::size_t done = 0; done < halvings; ++done) {
    if (done > 0) folds = halved(folds, problem, context.seed);
    const std::size_t labels = mean_training_labels(folds);
    if (labels == 0 || 3 * labels > 2 * curve.points.front().labels) break;
    report_progress(context, {"fitting with fewer labels", done, halvings});
    const Advance advance = advance_over(folds, plain ? *plain : learner, problem, fit, context);
    if (done == 0) {
      curve.last_gain = advance.gain;
      forecast_from(advance, fit, curve);
    }
    // Fewer labels are drawn as no better than more, unless the held-out ones show that they are.
    const double most = advance.gain.high < 0 ? 1 : curve.points.front().accuracy;
    curve.points.insert(curve.points.begin(),
                        {labels, std::clamp(accuracy - advance.gain.value, 0.0, most)});
  }
  if (curve.points.size() < 2) return {};
  return curve;
}

}  // namespace semisup
