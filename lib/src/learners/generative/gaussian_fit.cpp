#include "learners/generative/gaussian_fit.hpp"

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "learners/generative/likelihood.hpp"
#include "learners/generative/safe_fit.hpp"
#include "learners/generative/search.hpp"
#include "learners/generative/standard_errors.hpp"
#include "model/iterations.hpp"

namespace semisup {
namespace {

/// Plain maximum likelihood takes the numbers as they are. So does the safe mode, which is held
/// against `lda`.
bool maps_skewed(const GaussianEmOptions& options) {
  return options.normal_scores && options.shrinkage != 0.0 && !options.safe;
}

/// Fills in the rank, and tells whether it is below the number of numbers.
bool settle_rank(GaussianEmOptions& options, std::size_t numbers, double rows, bool gaps,
                 bool sparse) {
  constexpr std::size_t widest_free = 256;
  constexpr std::size_t widest_sparse = 512;
  constexpr std::size_t usual_rank = 128;
  // Few rows cannot tell so many correlations, and a row's gaps cost the cube of their number. A
  // given shrinkage asks for its formula, for as long as that can be afforded.
  const bool wasteful =
      !options.shrinkage && numbers > widest_free && (rows < 8.0 * numbers || gaps);
  if (!options.rank && (wasteful || numbers > (sparse ? widest_sparse : widest_dense_gaussian)))
    options.rank = usual_rank;
  return options.rank && *options.rank < numbers;
}

/// The same options for the labeled rows alone, with one Gaussian a class.
GaussianEmOptions without_unlabeled(GaussianEmOptions options) {
  options.unlabeled_weight = 0;
  options.components = 1;
  options.init = Init::labeled;
  options.restarts = 0;
  options.safe = false;
  return options;
}

Mixture fit_to_labels(GaussianEmOptions options, const MixtureRows& rows, const Context& context) {
  options.tolerance = std::max(options.tolerance, 1e-4);
  try {
    return MixtureFitter(options, rows, quiet(context)).solved().mixture;
  } catch (const NumericalError&) {
    options.shrinkage.reset();  // the labels alone may be too few to do without it
    return MixtureFitter(options, rows, quiet(context)).solved().mixture;
  }
}

/// What a search has settled, beside the options themselves.
struct Settled {
  /// For the fit to the labeled rows alone.
  GaussianEmOptions labels_alone;
  std::vector<TriedStructure> tried{};
  arma::mat held_out{};
  bool contradicted = false;
};

Settled settle(GaussianEmOptions& options, const MixtureRows& rows, const Context& context,
               Summary& summary) {
  Settled result{without_unlabeled(options)};
  if (!needs_search(options)) return result;
  MixtureSearch search(rows, context);
  if (options.safe) {
    // It takes the prior of the supervised fit that it is held against.
    result.labels_alone = search.best(result.labels_alone, result.tried).options;
    options.covariance = result.labels_alone.covariance;
    options.covariance_prior = result.labels_alone.covariance_prior;
    return result;
  }
  GaussianEmOptions open = options;
  const MixtureSearch::Choice choice = search.best(open, result.tried);
  options = choice.options;
  result.held_out = search.held_out(options);
  open.covariance = options.covariance;
  open.components = options.components;
  const MixtureSearch::Choice alone = search.regularized(without_unlabeled(open));
  result.labels_alone = alone.options;

  const double held = search.held_weight();
  if (held == 0) {
    summary.notes.emplace_back(
        Topic::fitting,
        "no class has a label to spare for a test, so the settings are the usual ones");
    return result;
  }
  if (std::isfinite(choice.loss)) summary.figures["held_out_loss"] = choice.loss / held;
  if (open.unlabeled_weight == 0.0 ||
      rows.numbers->all_agree(rows.numbers->labeled() == rows.numbers->rows()))
    return result;
  open.unlabeled_weight = open.unlabeled_weight.value_or(1);
  const double trusting = search.regularized(open).loss;
  summary.notes.push_back(remark(Topic::fitting,
                                 "an unlabeled row weighs {:.2g} of a labeled one: the log loss on "
                                 "held-out labels is then {:.3f}, against {:.3f} at weight 0",
                                 *options.unlabeled_weight, choice.loss / held, alone.loss / held));
  // Odds of 20 to 1, and more than a trifle for each label.
  result.contradicted =
      std::isfinite(trusting) && trusting - alone.loss > std::max(3.0, alone.loss / 10);
  if (result.contradicted) {
    summary.notes.push_back(
        remark(Topic::labels,
               "the labels contradict the clusters: an unlabeled weight of {:.2g} raises the log "
               "loss on held-out labels from {:.2f} to {:.2f}",
               *open.unlabeled_weight, alone.loss / held, trusting / held));
  }
  return result;
}

void remark_on_rows(const MixtureParts& parts, Summary& summary) {
  if (parts.subspace() != nullptr) {
    summary.notes.push_back(
        remark(Topic::preparation,
               "the classes differ in the {} leading principal components of the {} numbers",
               parts.width(), parts.number_features().n_elem));
  }
  if (const std::size_t skewed = parts.normal_scores().size()) {
    summary.notes.push_back(remark(Topic::preparation, "mapped {} to normal scores",
                                   count_of(skewed, "skewed column")));
  }
}

}  // namespace

MixtureRows rows_for(GaussianEmOptions& options, const Problem& problem, const Context& context) {
  const MixtureParts parts = MixtureParts::of(problem);
  const Features& features = problem.features;
  // Beside categories or text, it is those that make the features sparse.
  const bool sparse = features.is_sparse() && parts.levels() == 0;
  const bool reduces =
      settle_rank(options, parts.width(), features.rows(), features.has_missing(), sparse);
  const MixtureRows rows =
      MixtureRows::of(problem, maps_skewed(options) && !(sparse && reduces), context);
  return reduces ? rows.reduced(*options.rank, context) : rows;
}

MixtureRows rows_for(GaussianEmOptions& options, const RowSource& source, const Context& context) {
  const MixtureRows rows = MixtureRows::of(source, maps_skewed(options), context);
  const bool reduces = settle_rank(options, rows.parts.width(), source.total(source.rows()),
                                   source.has_missing(), false);
  return reduces ? rows.reduced(*options.rank, context) : rows;
}

GaussianFit fit_gaussians(GaussianEmOptions& options, const MixtureRows& rows,
                          const Context& context) {
  Summary summary;
  remark_on_rows(rows.parts, summary);
  if (options.safe) options.unlabeled_weight = options.unlabeled_weight.value_or(1);
  Settled settled = settle(options, rows, context, summary);

  const MixtureFitter fitter(options, rows, context);
  std::optional<Mixture> labels_alone;
  Ascent ascent;
  if (options.safe) {
    labels_alone = MixtureFitter(settled.labels_alone, rows, quiet(context)).solved().mixture;
    ascent = contrastive_pessimistic(*labels_alone, fitter.steps(), rows, options, context);
    summary.figures["least_gain"] = ascent.objective.back();
  } else {
    ascent = fitter.solved();
  }
  if (!ascent.objective.empty())
    record_stop(summary, {ascent.converged, std::move(ascent.objective)});
  const auto model = fitter.model_of(ascent.mixture);
  if (!options.summarize) return {model, summary, settled.held_out};

  if (options.unlabeled_weight == 0.0) labels_alone = ascent.mixture;
  if (!labels_alone) labels_alone = fit_to_labels(settled.labels_alone, rows, context);
  MixtureFindings findings = likelihood_of(ascent.mixture, *labels_alone, fitter.steps(), context);
  if (options.unlabeled_weight != 0.0) findings.labels_alone = fitter.model_of(*labels_alone);
  // The safe mode's estimate is no maximum of a likelihood, and nor is that of hard assignments.
  if (!options.safe && options.assignment == Assignment::soft)
    add_standard_errors(findings.summary, *model, fitter.steps(), context);
  if (settled.contradicted) findings.summary.worth.reset();
  findings.summary.tried = std::move(settled.tried);
  for (TriedStructure& structure : findings.summary.tried) {
    if (structure.spec == structure_of(options)) structure.bic = findings.summary.bic();
  }
  return {model->with(std::move(findings)), summary, settled.held_out};
}

}  // namespace semisup
