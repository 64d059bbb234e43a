#include "experiment/job.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/progress.hpp"
#include "data/targets.hpp"
#include "experiment/plane.hpp"
#include "model/inner_fit.hpp"
#include "model/problem_checks.hpp"
#include "table/encoder.hpp"
#include "table/encoding.hpp"

namespace semisup::experiment {
namespace {

struct Prediction {
  arma::mat probabilities;
  arma::uvec answered;
};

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

Prediction predict_scored(const Fit& fit, const Problem& truth, const Split& split,
                          const Context& context) {
  if (!std::ranges::binary_search(split.seen, split.scored.front())) {
    const arma::mat probabilities =
        fit.model->predict(truth.features.select(split.scored), context);
    return {probabilities, answers(probabilities)};
  }
  arma::uvec places = split.scored;
  for (arma::uword& row : places)
    row = std::ranges::lower_bound(split.seen, row) - split.seen.begin();
  return {fit.probabilities.cols(places), answers(fit.probabilities, fit.unreached)(places)};
}

void check_prediction(const arma::mat& probabilities, const Labels& wanted) {
  if (arma::size(probabilities) != arma::size(wanted.classes(), wanted.rows()) ||
      !probabilities.is_finite() || probabilities.min() < -1e-6 ||
      arma::abs(arma::sum(probabilities) - 1).max() > 1e-4) {
    fail<Error>("the method did not give probabilities that sum to 1 for every row");
  }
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

void fit_and_score(Run& run, const Plan& plan, const Context& context) {
  const Job& job = run.job;
  const Split split = plan.protocols[job.data].split(job.setting, job.split);
  const Problem truth =
      as_learned_from(*plan.experiment.data[job.data].dataset, split.seen, context);
  // The split's hidden labels do the judging, so the fit needs no assessment of its own.
  const Problem problem = with_counting_weights(problem_of(truth, split));
  Fit fit = fit_inner(*plan.learners[job.method], problem, context);
  remark_on_labels(problem, fit.summary);
  const Summary& summary = fit.summary;
  run.spec = summary.method;
  run.converged = summary.converged;
  run.iterations = summary.iterations;
  run.warnings = texts_of(summary.warnings);

  const Stopwatch predicting;
  const auto [probabilities, answered] = predict_scored(fit, truth, split, context);
  run.seconds = {summary.graph_seconds, summary.fit_seconds, predicting.seconds()};
  check_prediction(probabilities, truth.labels.select(split.scored));
  arma::uvec classes = split.scored;
  for (arma::uword& row : classes) row = *truth.labels[row];
  run.metrics = measure(probabilities, answered, classes);

  if (job.setting != plan.manifest.data[job.data].featured) return;
  if (job.split == 0) add_details(run, plan, fit, context);
  if (probabilities.n_rows > max_pictured_classes) return;
  confusion_matrix(answered, classes, probabilities.n_rows).each_row([&](const arma::urowvec& row) {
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
