#include "learners/automatic/entrants.hpp"

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "learners/automatic/gap.hpp"
#include "model/blend_model.hpp"
#include "numeric/view.hpp"
#include "validation/calibration.hpp"
#include "validation/folds.hpp"
#include "validation/held_out.hpp"

namespace semisup {
namespace {

/// All labeled rows and a sample of the others, ascending. A given graph cannot be sampled.
arma::uvec judged_rows(const Problem& problem, const Context& context) {
  if (problem.graph) return sequence(problem.labels.rows());
  const arma::uvec open = problem.labels.unlabeled_rows();
  const arma::uvec sample =
      Random(context.seed, "judged rows").sample(open.n_elem, most_judged_rows);
  return arma::sort(arma::join_cols(problem.labels.labeled_rows(), open(sample)));
}

std::vector<Entrant> entrants_with_views(const Problem& problem, std::size_t rows_to_fit,
                                         double max_work, const Context& context) {
  Views views(problem, context);
  std::vector<Entrant> entrants;
  for (const Recipe& recipe : recipes_for(problem)) {
    Entrant& entrant = entrants.emplace_back(recipe);
    try {
      entrant.view = views.get(recipe.view);
    } catch (const DataError& error) {
      entrant.skipped = error.what();
      continue;
    }
    const double billions =
        recipe.operations(rows_to_fit, entrant.view.features, problem.labels.classes()) / 1e9;
    // The first always stays, so that there is an answer.
    if (billions > max_work && entrants.size() > 1) {
      entrant.skipped =
          fmt::format("too slow for this size; it needs max-work={:.2g}", 1.1 * billions);
    }
  }
  return entrants;
}

void reward_gap(Entrant& entrant, const Problem& problem, const Context& context) {
  try {
    const Fit fit = make_learner(entrant.recipe.spec)->fit(problem, context);
    entrant.recipe.prior *=
        gap_factor(build_graph(problem.features, {}, context), fit.probabilities);
  } catch (const DataError& error) {
    entrant.skipped = error.what();
  }
}

}  // namespace

Fit Entrant::fit(const Problem& problem, const Context& context) const {
  Fit result =
      make_learner(recipe.spec)->fit({view.features, problem.labels, problem.graph}, context);
  temper(result, power);
  result.model = view.on_original(result.model);
  return result;
}

std::vector<Entrant> judged_entrants(const Problem& problem, const AutoOptions& options,
                                     const Context& context) {
  const arma::uvec rows = judged_rows(problem, context);
  const Labels labels = problem.labels.select(rows);
  Random random(context.seed, "folds");
  const std::vector<Fold> folds = label_folds(labels, units_of(problem), options.folds, random);
  std::vector<Entrant> entrants = entrants_with_views(
      problem, folds.size() * rows.n_elem + problem.labels.rows(), options.max_work, context);

  const bool sampled = rows.n_elem < problem.labels.rows();
  std::map<ViewKind, Features> features;
  for (Entrant& entrant : entrants) {
    if (!entrant.skipped.empty()) continue;
    entrant.held_out.zeros(labels.classes(), labels.labeled_rows().n_elem);
    const Features& all = entrant.view.features;
    if (!features.contains(entrant.recipe.view)) {
      features[entrant.recipe.view] = sampled ? all.select(rows) : all;
    }
  }
  Context judging = quiet(context);
  if (sampled) judging.cache = {};  // the sample depends on the labels, so no later fit can use it

  // Neighboring jobs are of different candidates, so they seldom wait for the same graph.
  std::vector<std::string> failures(folds.size() * entrants.size());
  parallel_for(context, failures.size(), [&](std::size_t job) {
    report_progress(context, {"judging candidates", job, failures.size()});
    Entrant& entrant = entrants[job % entrants.size()];
    const Fold& fold = folds[job / entrants.size()];
    if (!entrant.skipped.empty()) return;
    try {
      entrant.held_out.cols(places_among_labeled(fold.held_out, labels)) =
          make_learner(entrant.recipe.spec)
              ->fit({features.at(entrant.recipe.view), fold.training, problem.graph}, judging)
              .probabilities.cols(fold.held_out);
    } catch (const DataError& error) {
      failures[job] = error.what();
    }
  });
  for (std::size_t job = 0; job < failures.size(); ++job) {
    if (!failures[job].empty()) entrants[job % entrants.size()].skipped = failures[job];
  }
  for (Entrant& entrant : entrants) {
    if (!entrant.skipped.empty()) continue;
    if (entrant.recipe.work == Work::graph && entrant.recipe.view == ViewKind::plain) {
      reward_gap(entrant, {features.at(ViewKind::plain), labels}, judging);
    }
    entrant.power =
        calibration_power(trials_of(entrant.held_out, labels), {.median = 1, .log_deviation = 0.6});
    entrant.held_out = tempered(entrant.held_out, entrant.power);
  }
  return entrants;
}

}  // namespace semisup
