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

}  // namespace

std::optional<LearningCurve> learning_curve(const Problem& given, const Fit& fit,
                                            const Learner& learner, std::size_t halvings,
                                            const Context& context) {
  const std::optional<Assessment>& assessment = fit.summary.assessment;
  if (!assessment || !assessment->accuracy) return {};
  const SerialBlas serial_blas;
  const Problem problem = with_counting_weights(given);
  const double accuracy = assessment->accuracy->value;
  const WeightedTrials evidence = weigh_trials(problem, fit);
  LearningCurve curve{.points = {{arma::accu(problem.labels.counts()), accuracy}}};
  const std::optional<Pipeline> plain = unassessed(learner);
  std::vector<Fold> folds = problem_folds(problem, 2, context.seed);
  for (std::size_t done = 0; done < halvings; ++done) {
    if (done > 0) folds = halved(folds, problem, context.seed);
    const std::size_t labels = mean_training_labels(folds);
    if (labels == 0 || 3 * labels > 2 * curve.points.front().labels) break;
    report_progress(context, {"fitting with fewer labels", done, halvings});
    arma::mat answers = fit.held_out;
    for (const auto& [held_out, training] : folds) {
      const Fit fewer =
          fit_inner(plain ? *plain : learner, problem.with_labels(training), quiet(context));
      answers.cols(places_among_labeled(held_out, problem.labels)) =
          fewer.probabilities.cols(held_out);
    }
    // Both fits answer the same rows, so the gain is known better than either accuracy.
    const Estimate gain = gain_estimate(evidence, evidence.hits_of(answers));
    if (done == 0) curve.last_gain = gain;
    curve.points.insert(curve.points.begin(),
                        {labels, std::clamp(accuracy - gain.value, 0.0, 1.0)});
  }
  if (curve.points.size() < 2) return {};
  // The error that labels can remove usually falls as 1 / √labels. Then each doubling gains 1 / √2
  // of what the last did, and at most 1 − 1 / √2 of the error that is left.
  constexpr double decay = 1 / std::numbers::sqrt2;
  curve.next_gain = std::clamp(decay * curve.last_gain.value, 0.0, (1 - decay) * (1 - accuracy));
  return curve;
}

}  // namespace semisup
