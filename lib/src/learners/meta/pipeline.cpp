#include <semisup/pipeline.hpp>

#include "assessment/support.hpp"
#include "core/fail.hpp"
#include "learners/definition.hpp"
#include "learners/meta/block_weights.hpp"
#include "learners/meta/calibrated.hpp"
#include "learners/meta/labeled_rest.hpp"
#include "learners/represent/representation.hpp"
#include "model/inner_fit.hpp"
#include "model/precedence.hpp"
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
        held_out_probabilities(filled, plain, held_out_folds, context, Unlabeled::dropped);
    calibrate_held_out(own, TrialDesign(plain), loose_temperature_prior);
    mean += own / 2;
  }
  return mean;
}

bool asks_assessment(const PipelineOptions& options) {
  return options.assess || options.precision > 0;
}

/// Fits the method to `ready`, which is `plain` after any representation.
void fit_method(const PipelineOptions& options, const Problem& plain, const Problem& ready,
                const Context& context, Fit& fit) {
  const bool by_itself = options.method->traits().assessed;
  if (!ready.votes.empty()) {
    // Such a method holds out what labels there are, which may be too few for any other.
    adopt(fit, fit_inner(*options.method, ready, context));
    if (options.represent != "none") fit.baseline.reset();
    return;
  }
  // Only an audit can assess a fit with a rest class.
  const bool asked = ready.rest ? (by_itself || asks_assessment(options)) &&
                                      has_audit(ready, ready.labels.labeled_rows())
                                : asks_assessment(options);
  const LearnerPtr method = with_labeled_rest(options.calibrate && !by_itself
                                                  ? calibrated(options.method, asked && !ready.rest)
                                                  : options.method,
                                              ready);
  adopt(fit, fit_inner(*method, ready, context));
  const bool own_answers = by_itself && !fit.held_out.empty();
  // Answers that a method held out to choose its settings by would flatter it.
  if (asked && (fit.held_out.empty() || !(by_itself || options.calibrate))) {
    fit.held_out = held_out_probabilities(*method, ready, held_out_folds, context);
  }
  if (asked && !own_answers) fit.folds = held_out_folds;
  if (ready.rest) return fit.baseline.reset();  // no supervised fit knows the rest
  // A method's own baseline got the representation, and so learned from the unlabeled rows.
  if (own_answers ? options.represent != "none" : asked) {
    fit.baseline = supervised_held_out(options, plain, context);
  }
}

Fit fit_on_graph_alone(PipelineOptions& options, const Problem& problem, const Context& context) {
  if (options.represent != "none") {
    fail("a representation needs features, and there {}",
         problem.graph ? "is only a graph" : "are only votes");
  }
  Fit fit;
  fit_method(options, problem, problem, context, fit);
  fit.probabilities = with_ties_broken(std::move(fit.probabilities), class_precedence(problem));
  return fit;
}

Fit fit_on_features(PipelineOptions& options, const Problem& given, const Context& context) {
  Fit fit;
  PreparedModel::Steps steps{.selection = Selection::of_used(given.features)};
  const Problem used = steps.selection ? steps.selection->narrowed(given, context) : given;
  const bool represents = options.represent != "none";
  const Traits next = represents ? Traits{} : options.method->traits();
  // A method that assesses itself weighs the blocks by its own held-out labels.
  const bool weighs_blocks = options.scale != Scale::none && !options.method->traits().assessed &&
                             has_several_blocks(used);
  const auto [preparation, features] = prepare(used, options.scale, next, context, fit.summary);
  steps.preparation = preparation;
  const Problem plain = used.with_features(features, used.columns);

  if (weighs_blocks) {
    if (options.scale == Scale::none) options.scale = Scale::automatic;  // so that it reads back
    PipelineOptions weighted = options;
    weighted.method = block_weighted(options.method, options.represent);
    fit_method(weighted, plain, plain, context, fit);
  } else if (represents) {
    const Transformed learned = make_representation(options.represent, plain.weights)
                                    .learn(plain.features, plain.graph, context, fit.summary);
    steps.representation = learned.transform;
    fit_method(options, plain, plain.with_features(learned.features), context, fit);
  } else {
    fit_method(options, plain, plain, context, fit);
  }
  steps.inner = fit.model;
  steps.precedence = class_precedence(given);
  fit.probabilities = with_ties_broken(std::move(fit.probabilities), steps.precedence);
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
          .uses_shares = true,
          .accepts_rest = true,
          .prepares = true,
          .assessed = asks_assessment(options) || options.method->traits().assessed,
          .uses_votes = options.method->traits().uses_votes};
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
