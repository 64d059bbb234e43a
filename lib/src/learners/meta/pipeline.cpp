#include <semisup/pipeline.hpp>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "learners/definition.hpp"
#include "learners/represent/representation.hpp"
#include "model/blend_model.hpp"
#include "model/inner_fit.hpp"
#include "model/prepared_model.hpp"
#include "validation/calibration.hpp"
#include "validation/verdict.hpp"

namespace semisup {
namespace {

void describe_pipeline(PipelineOptions& options, OptionTable& table) {
  add_learner(table, "method", options.method, "The method to fit on the prepared features");
  table.add("scale", options.scale, {"auto", "none", "standard"},
            "Whether to standardize the columns; auto does if their units seem to differ");
  table.add({"represent",
             "none or a representation's spec",
             "Features to learn from all rows first",
             [&options] { return options.represent; },
             [&options](std::string_view text) {
               options.represent = text == "none" ? "none" : make_representation(text).spec;
               return true;
             },
             OptionType::spec,
             {"none"}});
  table.add("calibrate", options.calibrate,
            "Match the probabilities to the accuracy on held-out labels");
}

/// Stands in for a fitted learner, to put its resolved spec into the pipeline's.
class ResolvedLearner final : public Learner {
 public:
  explicit ResolvedLearner(std::string spec) : spec_(std::move(spec)) {}
  std::string spec() const override { return spec_; }

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override {
    return make_learner(spec_)->fit(problem, context);
  }

  std::string spec_;
};

/// Tempers the fit to match held-out labels, and returns the power that does so.
std::optional<double> calibrate_fit(Fit& fit, const Learner& learner, const Problem& problem,
                                    const Context& context) {
  if (fit.summary.assessment) return {};  // it has calibrated itself
  constexpr std::size_t folds = 10;
  const arma::mat held_out = fit.held_out.empty()
                                 ? held_out_probabilities(learner, problem, folds, context)
                                 : fit.held_out;
  const Trials trials = trials_of(held_out, problem.labels);
  if (trials.size() == 0) {
    fit.summary.warnings.emplace_back(
        "the probabilities are not calibrated: that needs a class with two labels");
    return {};
  }
  const double power = calibration_power(trials, {.median = 1, .log_deviation = 1.25});
  fit.probabilities = tempered(fit.probabilities, power);
  fit.held_out = tempered(held_out, power);
  fit.summary.figures["calibration_power"] = power;
  return power;
}

/// A representation has learned from the unlabeled rows, and so has the method's own supervised
/// baseline, which it fed. The true baseline gets only the labeled rows of `plain`.
void judge_against_plain(Fit& fit, const Learner& learner, const Problem& plain,
                         const Context& context) {
  std::optional<Assessment>& assessment = fit.summary.assessment;
  if (!assessment || !assessment->gain) return;
  Problem labeled = plain.select(plain.labels.labeled_rows());
  labeled.graph.reset();
  const Fit baseline = fit_inner(learner, labeled, quiet(context));
  assessment->gain = gain_estimate(trials_of(fit.held_out, plain.labels),
                                   trials_of(baseline.held_out, labeled.labels));
  assessment->verdict = verdict_of(*assessment->gain);
}

/// Fits the method to a problem that is ready for it, and adds its model to the steps.
void fit_method(PipelineOptions& options, const Problem& problem, const Context& context, Fit& fit,
                PreparedModel::Steps& steps) {
  adopt(fit, fit_inner(*options.method, problem, context));
  if (options.calibrate) steps.power = calibrate_fit(fit, *options.method, problem, context);
  steps.inner = fit.model;
}

Fit fit_on_graph_alone(PipelineOptions& options, const Problem& problem, const Context& context) {
  if (options.represent != "none") {
    fail("a representation needs features, and there is only a graph");
  }
  Fit fit;
  PreparedModel::Steps steps;
  fit_method(options, problem, context, fit, steps);
  return fit;
}

Fit fit_on_features(PipelineOptions& options, const Problem& given, const Context& context) {
  Fit fit;
  PreparedModel::Steps steps{.selection = Selection::of_used(given.features)};
  const Problem used = steps.selection ? steps.selection->narrowed(given, context) : given;
  const bool represents = options.represent != "none";
  const Traits next = represents ? Traits{} : options.method->traits();
  const auto [preparation, features] = prepare(used, options.scale, next, context, fit.summary);
  steps.preparation = preparation;
  const Problem plain = used.with_features(features, used.columns);

  if (represents) {
    const Transformed learned = make_representation(options.represent, plain.weights)
                                    .learn(plain.features, plain.graph, context, fit.summary);
    steps.representation = learned.transform;
    fit_method(options, plain.with_features(learned.features), context, fit, steps);
    judge_against_plain(fit, *options.method, plain, context);
  } else {
    fit_method(options, plain, context, fit, steps);
  }
  fit.model = std::make_shared<PreparedModel>(std::move(steps));
  return fit;
}

Fit fit_pipeline(PipelineOptions& options, const Problem& problem, const Context& context) {
  Fit fit = problem.features.dimensions() == 0 ? fit_on_graph_alone(options, problem, context)
                                               : fit_on_features(options, problem, context);
  options.method = std::make_shared<ResolvedLearner>(fit.summary.method);
  return fit;
}

LearnerPtr pipeline_counterpart(const PipelineOptions& options) {
  PipelineOptions supervised = options;
  // A representation learns from the unlabeled rows, so it is part of what they add.
  supervised.represent = "none";
  if (const LearnerPtr inner = options.method->counterpart()) {
    supervised.method = inner;
  } else if (options.represent == "none") {
    return nullptr;
  }
  return std::make_shared<Pipeline>(supervised);
}

Traits pipeline_traits(const PipelineOptions& options) {
  return {.accepts_graph_alone = options.method->traits().accepts_graph_alone,
          .accepts_missing = true,
          .wants_raw_features = true,
          .uses_shares = true};
}

}  // namespace

const Definition<PipelineOptions>& definition(const PipelineOptions& /*options*/) {
  static const Definition<PipelineOptions> pipeline{
      .name = "pipeline",
      .help = "Fills gaps, scales and learns a representation, then fits another method",
      .describe = describe_pipeline,
      .fit = fit_pipeline,
      .counterpart = pipeline_counterpart,
      .traits = pipeline_traits,
      .inner_name = [](const PipelineOptions& options) { return options.method->name(); }};
  return pipeline;
}

template class Method<PipelineOptions>;
template Entry entry<PipelineOptions>();

}  // namespace semisup
