#include <semisup/pipeline.hpp>

#include "core/fail.hpp"
#include "data/scaling.hpp"
#include "learners/definition.hpp"
#include "learners/represent/representation.hpp"
#include "model/inner_fit.hpp"
#include "model/transformed_model.hpp"
#include "validation/calibration.hpp"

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

Fit fit_method(PipelineOptions& options, const Problem& problem, const Context& context) {
  Fit fit = fit_inner(*options.method, problem, context);
  if (options.calibrate) calibrate(fit, *options.method, problem, context);
  options.method = std::make_shared<ResolvedLearner>(fit.summary.method);
  return fit;
}

Fit fit_represented(PipelineOptions& options, Problem problem, const Context& context) {
  if (options.represent == "none") return fit_method(options, problem, context);
  Summary learning;
  const auto [transform, features] = make_representation(options.represent)
                                         .learn(problem.features, problem.graph, context, learning);
  problem.features = features;
  Fit fit = fit_method(options, problem, context);
  fit.model = std::make_shared<TransformedModel>(transform, fit.model);
  Summary& summary = fit.summary;
  summary.notes.insert(summary.notes.begin(), learning.notes.begin(), learning.notes.end());
  summary.warnings.insert(summary.warnings.begin(), learning.warnings.begin(),
                          learning.warnings.end());
  summary.graph_seconds += learning.graph_seconds;
  return fit;
}

Fit fit_pipeline(PipelineOptions& options, const Problem& problem, const Context& context) {
  if (problem.features.dimensions() == 0) {
    if (options.represent != "none")
      fail("a representation needs features, and there is only a graph");
    return fit_method(options, problem, context);
  }
  const bool chosen = options.scale == Scale::automatic;
  if (chosen) {
    const bool raw = options.method->traits().wants_raw_features && options.represent == "none";
    options.scale = !raw && units_differ(problem.features, context) ? Scale::standard : Scale::none;
  }
  const auto [scaling, features] =
      scaled(problem.features, options.scale == Scale::standard, context);
  Fit fit = fit_represented(options, problem.with_features(features), context);
  fit.model =
      std::make_shared<TransformedModel>(scaling, fit.model, Familiarity::fit(features, context));
  if (chosen && options.scale == Scale::standard) {
    fit.summary.notes.insert(fit.summary.notes.begin(), units_differ_note);
  }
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
          .wants_raw_features = true};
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
