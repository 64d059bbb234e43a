#include "job/finish.hpp"

#include <semisup/pipeline.hpp>

#include "advice/unfamiliar.hpp"
#include "assessment/acceptance.hpp"
#include "assessment/assessment.hpp"
#include "core/blas.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"
#include "data/targets.hpp"
#include "learners/meta/labeled_rest.hpp"
#include "model/inner_fit.hpp"
#include "model/prepared_model.hpp"
#include "model/problem_checks.hpp"
#include "validation/near_copies.hpp"

namespace semisup {
namespace {

double promised_precision(const Learner& learner) {
  const auto* pipeline = dynamic_cast<const Pipeline*>(&learner);
  if (pipeline == nullptr) return 0;
  return std::max(pipeline->options().precision, promised_precision(*pipeline->options().method));
}

}  // namespace

Problem ready_for(const Learner& learner, Problem problem, const Context& context) {
  problem = with_counting_weights(std::move(problem));
  if (!learner.traits().assessed) return problem;
  check_rows(problem);
  if (!problem.votes.empty() && problem.graph && problem.features.dimensions() == 0 &&
      promised_precision(learner) > 0) {
    fail(
        "{} cannot go with votes and a graph alone, since new rows lack the links that it rests on",
        option("precision"));
  }
  return with_near_copies_grouped(std::move(problem), context);
}

void finish_fit(Fit& fit, const Learner& learner, const Problem& problem, double unlabeled_rows,
                const Context& context) {
  const Stopwatch stopwatch;
  const SerialBlas serial_blas;
  // A fit on a graph alone has no such model.
  const bool prepared = dynamic_cast<const PreparedModel*>(fit.model.get()) != nullptr;
  const double precision = promised_precision(learner);
  remark_on_labels(problem, fit.summary);
  if (prepared) find_unfamiliar(problem, unlabeled_rows, fit, context);
  if (learner.traits().assessed &&
      (problem.rest || !problem.votes.empty() || !fit.held_out.empty()))
    assess(fit, problem, precision, context);
  if (prepared && precision > 0) {
    PreparedModel::Steps steps = fit.model_as<PreparedModel>().steps();
    steps.min_confidence = threshold_for_model(fit, problem, precision, context);
    if (!problem.votes.empty()) {
      // The promise must also hold for new rows that lack their votes.
      Problem unvoted = problem;
      unvoted.votes = {};
      steps.min_confidence =
          std::max(steps.min_confidence, threshold_for_model(fit, unvoted, precision, context));
    }
    fit.model = std::make_shared<PreparedModel>(std::move(steps));
  }
  fit.summary.fit_seconds += stopwatch.seconds();
}

Fit Learner::fit(const Problem& problem, const Context& context) const {
  const Problem counted = ready_for(*this, problem, context);
  const LearnerPtr unowned(LearnerPtr(), this);
  Fit fit = fit_inner(*with_labeled_rest(unowned, counted), counted, context);
  finish_fit(fit, *this, counted, counted.labels.unlabeled_rows().n_elem, context);
  return fit;
}

}  // namespace semisup
