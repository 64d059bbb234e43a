#include <algorithm>
#include <semisup/logistic.hpp>

#include "core/remark.hpp"
#include "core/text.hpp"
#include "data/content_order.hpp"
#include "learners/automatic/blend.hpp"
#include "learners/automatic/distillation.hpp"
#include "learners/definition.hpp"
#include "learners/votes/voted_fit.hpp"
#include "model/share_model.hpp"
#include "model/tempered_model.hpp"
#include "validation/calibration.hpp"

namespace semisup {
namespace {

void describe_auto(AutoOptions& options, OptionTable& table) {
  table.add("folds", options.folds, at_least(2).at_most(100), "Turns in which labels are hidden");
  table.add("max-work", options.max_work, above(0),
            "Billions of operations past which a candidate is skipped");
  table.add("max-unlabeled", options.max_unlabeled, at_least(1),
            "Most unlabeled rows to learn from; the others are predicted");
  table.add("without", options.without,
            {"none", "forest", "kernel", "mixtures", "margins", "graphs", "refinement", "evidence",
             "shares", "distillation"},
            "A part to leave out, to see what it is worth");
  table.read_as("racing", "none");
}

Fit blend_of_all(const AutoOptions& options, const Problem& problem, const Context& context) {
  if (!problem.votes.empty()) return fit_with_votes(Auto(options), problem, context);
  std::vector<CandidateFit> candidates =
      cross_validate(candidates_for(problem, options.without), problem, options, context);
  Fit fit = blend(candidates, problem, options);
  const double inverse_temperature = softening(std::exchange(candidates, {}), fit, problem);
  if (problem.features.dimensions() > 0 && options.without != AutoPart::distillation &&
      !context.answers_only) {
    distill(fit, problem, context);
  }
  // Last, since a student learns less from soft answers.
  if (inverse_temperature < 1) {
    temper(fit, inverse_temperature);
    const arma::uvec tried = tried_places(fit.held_out);
    if (!tried.empty())
      fit.held_out.cols(tried) = tempered(fit.held_out.cols(tried), inverse_temperature);
    fit.summary.figures["calibration_power"] *= inverse_temperature;
  }
  return fit;
}

Fit blend_of_sample(const AutoOptions& options, const Problem& problem, const Context& context) {
  const arma::uvec unlabeled_rows = problem.labels.unlabeled_rows();
  const arma::uvec rows = arma::sort(arma::join_cols(
      problem.labels.labeled_rows(),
      content_sample(problem.features, unlabeled_rows, options.max_unlabeled, context.seed)));
  Context own = context;
  own.cache = {};  // the sample depends on the labels, so no later fit can use its views or graphs
  own.answers_only = false;
  Fit fit = blend_of_all(options, problem.select(rows), own);
  own.cache = {};
  const arma::mat learned = std::exchange(
      fit.probabilities, fit.model->predict_with(problem.features, problem.votes, context));
  fit.probabilities.cols(rows) = learned;
  fit.unreached = rows(fit.unreached).eval();
  fit.summary.notes.push_back(
      remark(Topic::sampling, "learned from {} of the {}, and predicted the others; see {}",
             options.max_unlabeled, count_of(unlabeled_rows.n_elem, "unlabeled row"),
             option("max_unlabeled")));
  return fit;
}

Fit fit_auto(AutoOptions& options, const Problem& problem, const Context& context) {
  // A given graph cannot be sampled, and votes alone need not be.
  const bool all = problem.graph || problem.features.dimensions() == 0 ||
                   problem.labels.unlabeled_rows().n_elem <= options.max_unlabeled;
  Fit fit = (all ? blend_of_all : blend_of_sample)(options, problem, context);
  match_shares(fit, problem);
  return fit;
}

}  // namespace

const Definition<AutoOptions>& definition(const AutoOptions& /*options*/) {
  static const Definition<AutoOptions> automatic{
      .name = "auto",
      .help = "Blends the methods that do best on held-out labels, and judges the result",
      .describe = describe_auto,
      .fit = fit_auto,
      .counterpart = [](const AutoOptions&) -> LearnerPtr { return std::make_shared<Logistic>(); },
      .traits =
          [](const AutoOptions&) {
            return Traits{.accepts_graph_alone = true,
                          .uses_shares = true,
                          .assessed = true,
                          .uses_votes = true};
          }};
  return automatic;
}

template class Method<AutoOptions>;
template Entry entry<AutoOptions>();

}  // namespace semisup
