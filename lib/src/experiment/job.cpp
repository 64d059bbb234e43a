#include "experiment/job.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "data/targets.hpp"
#include "experiment/plane.hpp"
#include "experiment/provenance.hpp"
#include "model/inner_fit.hpp"
#include "model/problem_checks.hpp"
#include "table/encoder.hpp"
#include "table/encoding.hpp"
#include "validation/metrics.hpp"

namespace semisup::experiment {
namespace {

/// The data with the categories, words and gaps of the rows that the fit sees, and no others.
Problem as_learned_from(const Dataset& data, const arma::uvec& seen, const Context& context) {
  if (!data.table || seen.n_elem == data.problem.labels.rows() || needs_no_encoding(data.schema)) {
    return data.problem;
  }
  Schema schema = data.schema;
  learn_encoding(*data.table, seen, context, schema);
  Remarks unseen;
  return data.problem.with_features(encode(*data.table, schema, context, unseen),
                                    column_spans(schema));
}

SplitAnswers predict_scored(const Fit& fit, const Problem& truth, const Split& split,
                            const Context& context) {
  if (!std::ranges::binary_search(split.seen, split.scored.front())) {
    const arma::mat probabilities =
        fit.model->predict(truth.features.select(split.scored), context);
    return {answers(probabilities), probabilities};
  }
  arma::uvec places = split.scored;
  for (arma::uword& row : places)
    row = std::ranges::lower_bound(split.seen, row) - split.seen.begin();
  return {answers(fit.probabilities, fit.unreached)(places), fit.probabilities.cols(places)};
}

void add_details(Run& run, const Plan& plan, const Fit& fit, const Context& context) {
  constexpr std::size_t max_trace = 2000;
  for (const double value : fit.summary.objective) {
    if (!std::isfinite(value) || run.objective.size() == max_trace) break;
    run.objective.push_back(value);
  }
  if (plan.manifest.data[run.job.data].dots.empty()) return;
  try {
    run.regions = Plane(plan.truth(run.job.data).features.dense()).regions(*fit.model, context);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    // The score stands without its picture.
    run.warnings.push_back(fmt::format("no decision regions: {}", error.what()));
  }
}

SplitAnswers fit_learner(Run& run, const Plan& plan, const Problem& truth, const Split& split,
                         const Context& context) {
  // The split's hidden labels do the judging, so the fit needs no assessment of its own.
  const Problem problem = with_counting_weights(problem_of(truth, split));
  Fit fit = fit_inner(*plan.fitters[run.job.method].learner, problem, context);
  remark_on_labels(problem, fit.summary);
  const Summary& summary = fit.summary;
  run.spec = summary.method;
  run.converged = summary.converged;
  run.iterations = summary.iterations;
  run.warnings = texts_of(summary.warnings);

  const Stopwatch predicting;
  SplitAnswers said = predict_scored(fit, truth, split, context);
  run.seconds = {summary.graph_seconds, summary.fit_seconds, predicting.seconds()};
  if (run.job.split == 0 && run.job.setting == plan.manifest.data[run.job.data].featured) {
    add_details(run, plan, fit, context);
  }
  return said;
}

SplitAnswers ask_outside(Run& run, const Plan& plan, const Problem& truth, const Split& split) {
  const DataRecord& data = plan.manifest.data[run.job.data];
  SplitAnswers said = plan.fitters[run.job.method].answer(
      {data.name, data.settings[run.job.setting].name(), run.job.split, run.seed,
       problem_of(truth, split), split.seen, split.scored, truth.features, data.classes});
  run.spec = said.spec;
  run.converged = true;
  run.warnings = said.warnings;
  if (said.seconds) run.seconds = {.fit = *said.seconds};
  if (const std::size_t open = arma::accu(said.classes == data.classes.size()); open > 0) {
    run.warnings.push_back(
        fmt::format("{} got no answer, which counts as wrong", count_of(open, "row")));
  }
  return said;
}

void fit_and_score(Run& run, const Plan& plan, const Context& context) {
  const Job& job = run.job;
  const Protocol& protocol = plan.protocols[job.data];
  const Split split = protocol.split(job.setting, job.split);
  const Problem truth =
      as_learned_from(*plan.experiment.data[job.data].dataset, split.seen, context);
  const SplitAnswers said = plan.fitters[job.method].learner
                                ? fit_learner(run, plan, truth, split, context)
                                : ask_outside(run, plan, truth, split);
  const ScoredRows rows{truth.labels.classes(), class_numbers(truth.labels)(split.scored),
                        plan.score_weights(job.data, split.scored), protocol.parts()(split.scored)};
  Measurement found = measure_answers(said, rows);
  run.metrics = found.metrics;
  run.influences = std::move(found.influences);

  if (job.setting != plan.manifest.data[job.data].featured || rows.classes > max_pictured_classes)
    return;
  confusion_matrix(said.classes, rows.truth, rows.classes).each_row([&](const arma::urowvec& row) {
    run.confusion.emplace_back(row.begin(), row.end());
  });
}

}  // namespace

Run run_job(const Plan& plan, const Job& job, Context context) {
  // All methods share a split's seed, which makes their differences less noisy. With 32 bits it is
  // exact in any reader of JSON.
  context.seed = hash(std::string_view(fmt::format("fit {}", job.split)), plan.manifest.seed) >> 32;
  context.progress = nullptr;
  try {
    Run run{.job = job, .seed = context.seed};
    fit_and_score(run, plan, context);
    return run;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    return {.job = job, .seed = context.seed, .error = error.what()};
  }
}

}  // namespace semisup::experiment
