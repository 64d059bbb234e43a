#include "learners/generative/weight_choice.hpp"

#include <algorithm>
#include <cmath>

#include "core/agreement.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// Deals each class's labeled rows to the folds in turn. They go in an order of their own, and
/// equal rows go together, so that neither the file's order nor copies of a row change the folds.
/// A class's only row is in no fold.
std::vector<RowBlock> deal_labeled(const RowBlock& labeled, const arma::rowvec& level_counts,
                                   std::size_t classes, std::size_t count) {
  arma::mat numbers = labeled.centered;
  numbers.replace(arma::datum::nan, 0);
  arma::rowvec keys = arma::sum(arma::square(numbers), 0);
  if (!level_counts.empty()) keys += arma::sqrt(level_counts) * labeled.counts;
  const arma::uvec order = arma::stable_sort_index(keys);

  arma::uvec distinct(classes);
  arma::uvec ranks(keys.n_elem);
  arma::vec last(classes, arma::fill::value(-1));
  for (const std::size_t i : order) {
    const int label = labeled.labels[i];
    if (keys[i] > last[label] * (1 + 1e-9)) ++distinct[label];
    last[label] = keys[i];
    ranks[i] = distinct[label];
  }
  std::vector<std::optional<std::size_t>> turns(classes);
  std::vector<std::vector<arma::uword>> members(count);
  for (std::size_t dealt = 0; const std::size_t i : order) {
    const int label = labeled.labels[i];
    if (distinct[label] < 2) continue;
    if (!turns[label]) turns[label] = std::exchange(dealt, dealt + distinct[label]);
    members[(*turns[label] + ranks[i]) % count].push_back(i);
  }
  std::vector<RowBlock> folds;
  for (const std::vector<arma::uword>& rows : members) {
    if (!rows.empty()) folds.push_back(labeled.select(arma::uvec(rows)));
  }
  return folds;
}

/// Each fold's log loss, summed, after an M-step that does without the fold's rows. EM is too sure
/// of itself, so the scores are tempered as suits them best.
double held_out_loss(const MixtureFitter& fitter, const MixtureRows& rows,
                     const std::vector<RowBlock>& folds, const Context& context) {
  const Mixture mixture = fitter.refined().mixture;
  const Densities densities = fitter.regular_densities(mixture);
  const Moments all = fitter.completed(expectation(rows, densities, fitter.rule(), context));
  const std::size_t per_class = mixture.components() / fitter.rule().classes;
  const arma::vec powers{1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1};
  arma::vec losses(powers.n_elem);
  for (const RowBlock& fold : folds) {
    Moments own = Moments::zero(densities, true);
    expectation(fold, densities, fitter.rule(), own);
    if (densities.is_linear()) own.scatters[0] += weighted_scatter(fold.centered, fold.weights);
    Moments others = all;
    others.add(own, -1);
    const arma::mat scores =
        MixtureScores(fitter.regular_densities(maximization(others, fitter.family())),
                      fold.centered, fold.counts)
            .scores;
    for (std::size_t p = 0; p < powers.n_elem; ++p) {
      const arma::mat posteriors = softmax(powers[p] * scores);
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
  const RowBlock everything = rows.block({0, rows.numbers->rows()}, context);
  const RowBlock labeled = everything.select(arma::find(everything.labels >= 0));
  if (labeled.labels.n_elem == everything.labels.n_elem) return 1;
  const double usual = default_unlabeled_weight(arma::accu(labeled.weights),
                                                arma::accu(everything.weights), classes);
  // Each fold costs a factorization of the covariance.
  const std::vector<RowBlock> folds = deal_labeled(labeled, prior_level_counts(rows), classes,
                                                   labeled.centered.n_rows > 256 ? 4 : 10);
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
  // More rows mean less variance, so a lower weight has to win by up to one unit of log loss.
  const arma::vec costs = losses + 1 / (1 + 4 * weights / usual);
  const auto best = static_cast<std::size_t>(
      leaders(all.numbers->team(),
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
