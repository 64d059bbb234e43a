#include <algorithm>
#include <semisup/learner.hpp>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "model/inner_fit.hpp"
#include "model/problem_checks.hpp"
#include "model/share_model.hpp"
#include "model/subset_model.hpp"

namespace semisup {
namespace {

using Fitter = std::function<Fit(const Problem&)>;

/// Fits the classes that have a labeled row, and gives the others probability 0.
Fit fit_present_classes(const Problem& problem, const Fitter& fitter) {
  arma::uvec counts = problem.labels.counts();
  if (problem.rest) counts.back() = 1;
  require_two_classes(counts);
  const arma::uvec present = arma::find(counts);
  if (present.n_elem == counts.n_elem) return fitter(problem);

  std::vector<Label> renumbered(problem.labels.rows());
  for (const std::size_t row : problem.labels.labeled_rows()) {
    renumbered[row] = std::ranges::lower_bound(present, *problem.labels[row]) - present.begin();
  }
  Problem inner = problem.with_labels({renumbered, present.n_elem});
  if (!inner.shares.empty()) inner.shares = arma::normalise(problem.shares(present), 1);
  Fit fit = fitter(inner);
  const auto model = std::make_shared<SubsetModel>(fit.model, present, counts.n_elem);
  fit.probabilities = model->adjusted(fit.probabilities);
  for (arma::mat* answers : {&fit.held_out, &fit.baseline}) {
    if (!answers->empty()) *answers = model->adjusted(*answers);
  }
  fit.model = model;
  return fit;
}

/// Keeps rows of weight 0 from the learner, and answers them as new rows. A graph's node is known
/// by its links alone, so there such a row stays, with no label and next to no weight.
Fit fit_counted_rows(const Problem& problem, const Fitter& fitter, const Context& context) {
  const arma::uvec idle = arma::find(problem.weights == 0);
  if (idle.empty()) return fitter(problem);
  const arma::uvec counted = arma::find(problem.weights);
  Fit fit;
  if (problem.graph) {
    Problem inner = problem.with_labels(problem.labels.keep(counted));
    inner.weights(idle).fill(1e-6 * problem.weights(counted).min());
    fit = fitter(inner);
  } else {
    fit = fitter(problem.select(counted));
    arma::mat all(fit.probabilities.n_rows, problem.labels.rows());
    all.cols(counted) = fit.probabilities;
    all.cols(idle) =
        fit.model->predict_with(problem.features.select(idle), problem.votes.select(idle), context);
    fit.probabilities = std::move(all);
    fit.unreached = counted(fit.unreached).eval();
  }
  const arma::vec weights = problem.weights(problem.labels.labeled_rows());
  for (arma::mat* answers : {&fit.held_out, &fit.baseline}) {
    if (answers->empty()) continue;
    arma::mat all(answers->n_rows, weights.n_elem);
    all.cols(arma::find(weights)) = *answers;
    *answers = std::move(all);
  }
  return fit;
}

}  // namespace

Fit fit_inner(const Learner& learner, const Problem& problem, const Context& context) {
  // Rows of weight 0 are answered by the model.
  if (context.answers_only && arma::any(problem.weights == 0)) {
    Context with_model = context;
    with_model.answers_only = false;
    return fit_inner(learner, problem, with_model);
  }
  const Stopwatch stopwatch;
  const SerialBlas serial_blas;
  check_problem(problem, learner);
  check_stop(context);

  const auto fitter = [&](Problem inner) {
    if (arma::all(inner.weights == 1)) inner.weights.reset();
    Fit fit = learner.do_fit(inner, context);
    if (!fit.model ||
        arma::size(fit.probabilities) != arma::size(inner.labels.classes(), inner.labels.rows())) {
      fail<Error>("{} did not give a model and probabilities for every row", learner.spec());
    }
    if (!fit.probabilities.is_finite()) {
      fail<NumericalError>("{} gave probabilities that are not finite", learner.method_name());
    }
    if (!learner.traits().uses_shares && !inner.rest) match_shares(fit, inner);
    return fit;
  };
  const auto fit_counted = [&](const Problem& counted) {
    const bool takes_all = learner.traits().prepares || !counted.votes.empty();
    return takes_all ? fitter(counted) : fit_present_classes(counted, fitter);
  };
  Fit fit = fit_counted_rows(problem, fit_counted, context);
  Summary& summary = fit.summary;
  if (summary.method.empty()) summary.method = learner.spec();
  summary.fit_seconds = std::max(0.0, stopwatch.seconds() - summary.graph_seconds);
  return fit;
}

std::string Learner::method_name() const {
  const std::string full = spec();
  return full.substr(0, full.find(':'));
}

}  // namespace semisup
