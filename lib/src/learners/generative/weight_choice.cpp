#include "learners/generative/weight_choice.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "numeric/softmax.hpp"
#include "validation/folds.hpp"

namespace semisup {
namespace {

/// Each fold's log loss, summed, after an M-step that does without the fold's rows. EM is too sure
/// of itself, so the scores are tempered as suits them best.
double held_out_loss(const MixtureFitter& fitter, const MixtureRows& rows,
                     const std::vector<RowBlock>& folds, const Context& context) {
  const MixtureSteps& steps = fitter.steps();
  const Mixture mixture = fitter.refined().mixture;
  const Densities densities = steps.regular_densities(mixture);
  const Moments all = steps.completed(expectation(rows, densities, steps.rule(), context));
  const std::size_t per_class = mixture.components() / steps.rule().classes;
  const arma::vec inverse_temperatures{1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1};
  arma::vec losses(inverse_temperatures.n_elem);
  for (const RowBlock& fold : folds) {
    Moments own = Moments::zero(densities, true);
    expectation(fold, densities, steps.rule(), own);
    if (densities.is_linear()) own.scatters[0] += weighted_scatter(fold.centered, fold.weights);
    Moments others = all;
    others.add(own, -1);
    const arma::mat scores =
        MixtureScores(steps.regular_densities(maximization(others, steps.family())), fold.centered,
                      fold.counts)
            .scores;
    for (std::size_t p = 0; p < inverse_temperatures.n_elem; ++p) {
      const arma::mat posteriors = softmax(inverse_temperatures[p] * scores);
      for (std::size_t i = 0; i < scores.n_cols; ++i) {
        const double right = arma::accu(posteriors.col(i).subvec(
            fold.labels[i] * per_class, (fold.labels[i] + 1) * per_class - 1));
        losses[p] -= fold.weights[i] * std::log((right + 0.01) / 1.01);  // any label may be wrong
      }
    }
  }
  return losses.min();
}

}  // namespace

double default_unlabeled_weight(double labeled, double rows, std::size_t classes) {
  const double together = labeled + 10.0 * classes;
  return together / std::max(together, rows - labeled);
}

double choose_unlabeled_weight(const GaussianEmOptions& options, const MixtureRows& all,
                               const Context& context, Summary& summary) {
  const MixtureRows rows = all.thinned(context);
  const std::size_t classes = rows.numbers->classes();
  const Problem problem = rows.problem();
  const arma::uvec labeled = problem.labels.labeled_rows();
  if (labeled.n_elem == problem.labels.rows()) return 1;
  const RowBlock everything = rows.block({0, problem.labels.rows()}, context);
  const double usual = default_unlabeled_weight(arma::accu(everything.weights(labeled)),
                                                arma::accu(everything.weights), classes);
  // Each fold costs a factorization of the covariance.
  std::vector<RowBlock> folds;
  for (const Fold& fold :
       problem_folds(problem, everything.centered.n_rows > 256 ? 4 : 10, context.seed)) {
    folds.push_back(everything.select(fold.held_out));
  }
  if (folds.empty()) {
    summary.notes.push_back(
        remark(Topic::fitting,
               "an unlabeled row weighs {:.2g} of a labeled one, by a fixed rule: no class "
               "has a label to spare for a test",
               usual));
    return usual;
  }

  const arma::vec weights =
      arma::unique(arma::clamp(arma::vec{0, usual / 4, usual, 4 * usual, 16 * usual, 1}, 0, 1));
  arma::vec losses(weights.n_elem, arma::fill::value(arma::datum::inf));
  const Context silent = quiet(context);
  for (std::size_t at = 0; at < weights.n_elem; ++at) {
    report_progress(context, {"choosing the unlabeled weight", at, weights.n_elem});
    GaussianEmOptions trial = options;
    trial.unlabeled_weight = weights[at];
    trial.restarts = 0;
    trial.tolerance = std::max(options.tolerance, 1e-3);
    trial.max_iterations = std::min<std::size_t>(options.max_iterations, 100);
    try {
      losses[at] = held_out_loss(MixtureFitter(trial, rows, silent), rows, folds, silent);
    } catch (const NumericalError&) {
      continue;  // without shrinkage, a small weight may leave too few rows for the covariance
    }
  }
  // More rows mean less variance, so a lower weight must have a summed log loss that is
  // lower by up to 1.
  const arma::vec costs = losses + 1 / (1 + 4 * weights / usual);
  const auto best = static_cast<std::size_t>(all.numbers->broadcast(
      costs.min() < arma::datum::inf ? costs.index_min() : weights.n_elem - 1));

  double held = 0;
  for (const RowBlock& fold : folds) held += arma::accu(fold.weights);
  losses /= held;
  summary.notes.push_back(
      remark(Topic::fitting,
             "an unlabeled row weighs {:.2g} of a labeled one: the log loss on held-out "
             "labels is then {:.3f}, against {:.3f} at weight 0 and {:.3f} at 1",
             weights[best], losses[best], losses.front(), losses.back()));
  if (std::isfinite(losses[best])) summary.figures["held_out_loss"] = losses[best];
  return weights[best];
}

}  // namespace semisup
