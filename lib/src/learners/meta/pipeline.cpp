#include <semisup/pipeline.hpp>

#include "assessment/assessment.hpp"
#include "core/fail.hpp"
#include "learners/definition.hpp"
#include "learners/represent/representation.hpp"
#include "model/blend_model.hpp"
#include "model/inner_fit.hpp"
#include "model/prepared_model.hpp"
#include "validation/calibration.hpp"
#include "validation/held_out.hpp"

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
  table.add("assess", options.assess, "Estimate how right the answers are, from held-out labels");
  table.add("precision", options.precision, at_least(0).below(1),
            "Give a class only to rows that can be shown to be this right; 0 gives one to all");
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

constexpr std::size_t pipeline_folds = 10;

/// Temperature scaling: tempers the fit to match its held-out answers, and returns the power.
std::optional<double> calibrate_fit(Fit& fit, const Problem& problem) {
  if (fit.held_out.is_zero()) {
    fit.summary.warnings.emplace_back(
        Topic::calibration,
        "the probabilities are not calibrated: that needs a class with two labels");
    return {};
  }
  const double power =
      calibrate_held_out(fit.held_out, TrialDesign(problem), loose_temperature_prior);
  fit.probabilities = tempered(fit.probabilities, power);
  fit.summary.figures["calibration_power"] = power;
  return power;
}

/// The held-out answers of what a user would fit without the unlabeled rows: the mean of the
/// method's supervised form and a forest. Empty if there is nothing to compare with.
arma::mat supervised_held_out(const PipelineOptions& options, const Problem& plain,
                              const Context& context) {
  LearnerPtr supervised = options.method->counterpart();
  if (!supervised && options.represent != "none") supervised = options.method;
  if (!supervised || plain.features.dimensions() == 0) return {};
  arma::mat mean(plain.labels.classes(), plain.labels.labeled_rows().n_elem);
  for (const LearnerPtr& learner : {supervised, make_learner("forest:trees=100")}) {
    const Pipeline filled{{.method = learner, .scale = Scale::none}};
    arma::mat own =
        held_out_probabilities(filled, plain, pipeline_folds, context, Unlabeled::dropped);
    calibrate_held_out(own, TrialDesign(plain), loose_temperature_prior);
    mean += own / 2;
  }
  return mean;
}

/// Fits the method to `ready`, which is `plain` after any representation, and completes the steps.
void fit_method(const PipelineOptions& options, const Problem& plain, const Problem& ready,
                const Context& context, Fit& fit, PreparedModel::Steps& steps) {
  adopt(fit, fit_inner(*options.method, ready, context));
  steps.inner = fit.model;
  // A method that has assessed itself is calibrated too.
  const bool assessed = fit.summary.assessment.has_value();
  const bool assesses = options.assess || options.precision > 0;
  if (!assessed && (options.calibrate || assesses)) {
    if (fit.held_out.empty()) {
      fit.held_out = held_out_probabilities(*options.method, ready, pipeline_folds, context);
    }
    if (options.calibrate) steps.power = calibrate_fit(fit, ready);
    if (assesses) assess(fit, plain, supervised_held_out(options, plain, context));
  } else if (assessed && options.represent != "none") {
    // The method's own baseline got the representation, and so learned from the unlabeled rows.
    assess_gain(fit, plain, supervised_held_out(options, plain, context));
  }
  if (options.precision > 0) {
    assess_precision(fit, plain, options.precision);
    steps.min_confidence = fit.summary.assessment->accepted->threshold.value_or(arma::datum::inf);
  }
}

Fit fit_on_graph_alone(PipelineOptions& options, const Problem& problem, const Context& context) {
  if (options.represent != "none") {
    fail("a representation needs features, and there is only a graph");
  }
  Fit fit;
  PreparedModel::Steps steps;
  fit_method(options, problem, problem, context, fit, steps);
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
    fit_method(options, plain, plain.with_features(learned.features), context, fit, steps);
  } else {
    fit_method(options, plain, plain, context, fit, steps);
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
      .inner_name = [](const PipelineOptions& options) { return options.method->method_name(); }};
  return pipeline;
}

template class Method<PipelineOptions>;
template Entry entry<PipelineOptions>();

}  // namespace semisup
