#include "learners/generative/gaussian_fit.hpp"

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "data/pca.hpp"
#include "data/scaling.hpp"
#include "learners/generative/safe_fit.hpp"
#include "learners/generative/weight_choice.hpp"
#include "model/iterations.hpp"
#include "model/transformed_model.hpp"

namespace semisup {
namespace {

/// The fit to the labeled rows alone, which takes EM only for gaps or heavy tails.
Ascent supervised_ascent(const MixtureFitter& fitter, const MixtureRows& rows) {
  if (rows.numbers->has_missing() || fitter.steps().family().degrees) return fitter.refined();
  return {fitter.supervised(), {}, true};
}

bool is_too_wide(const Problem& problem) {
  std::size_t numbers = problem.features.dimensions();
  for (const ColumnSpan& column : problem.columns) {
    if (column.kind != ColumnKind::number && column.kind != ColumnKind::embedding)
      numbers -= column.count;
  }
  // Beside categories or text, it is those that make the features sparse.
  const bool sparse = problem.features.is_sparse() && numbers == problem.features.dimensions();
  return numbers > (sparse ? widest_sparse_gaussian : widest_dense_gaussian);
}

}  // namespace

GaussianFit fit_gaussians(GaussianEmOptions& options, const MixtureRows& rows,
                          const Context& context) {
  Summary summary;
  if (const std::size_t skewed = rows.parts.normal_scores().size()) {
    summary.notes.push_back(remark(Topic::preparation, "mapped {} to normal scores",
                                   count_of(skewed, "skewed column")));
  }
  if (!options.unlabeled_weight) {
    options.unlabeled_weight =
        options.safe ? 1 : choose_unlabeled_weight(options, rows, context, summary);
  }
  const MixtureFitter fitter(options, rows, context);
  Ascent ascent;
  if (options.safe) {
    GaussianEmOptions labeled_only = options;
    labeled_only.unlabeled_weight = 0;
    const Context silent = quiet(context);
    ascent = contrastive_pessimistic(
        supervised_ascent(MixtureFitter(labeled_only, rows, silent), rows).mixture, fitter.steps(),
        rows, options, context);
    summary.figures["least_gain"] = ascent.objective.back();
  } else {
    ascent = fitter.refined();
  }
  record_stop(summary, {ascent.converged, std::move(ascent.objective)});
  return {fitter.model_of(std::move(ascent.mixture)), summary};
}

GaussianFit fit_gaussians(LdaOptions& options, const MixtureRows& rows, const Context& context) {
  GaussianEmOptions start{
      .shrinkage = options.shrinkage, .unlabeled_weight = 0, .covariance = options.covariance};
  const MixtureFitter fitter(start, rows, context);
  options.shrinkage = start.shrinkage;
  Ascent ascent = supervised_ascent(fitter, rows);
  Summary summary;
  if (!ascent.objective.empty()) {
    summary.converged = ascent.converged;
    summary.iterations = ascent.objective.size() - 1;
    summary.stop_reason =
        ascent.converged ? "the gaps' estimates settled" : "the gaps' estimates were still moving";
  }
  return {fitter.model_of(std::move(ascent.mixture)), summary};
}

Fit fit_narrowed(const Problem& problem, const Context& context,
                 const std::function<Fit(const Problem&)>& fit) {
  constexpr std::size_t reduced_width = 100;
  std::vector<TransformPtr> steps;
  Problem narrow = problem;
  const auto take = [&](const Transformed& step) {
    steps.push_back(step.transform);
    narrow = narrow.with_features(step.features);
  };
  if (is_too_wide(problem)) {
    take(scaled(narrow.features, false, context));
    take(principal_components(narrow.features, reduced_width, context));
  }
  Fit result = fit(narrow);
  result.probabilities = result.model->predict(narrow.features, context);
  result.model = after_steps(steps, result.model);
  if (!steps.empty()) {
    result.summary.notes.insert(
        result.summary.notes.begin(),
        remark(Topic::preparation, "reduced {} features to {} principal components",
               problem.features.dimensions(), narrow.features.dimensions()));
  }
  return result;
}

}  // namespace semisup
