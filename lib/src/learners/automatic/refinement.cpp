#include "learners/automatic/refinement.hpp"

#include "data/targets.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/generative/naive_bayes.hpp"
#include "learners/generative/search.hpp"
#include "model/linear_model.hpp"

namespace semisup {
namespace {

/// Without the small probabilities, which over many rows would blur a class's mean.
arma::mat plausible_classes(arma::mat start) {
  return arma::normalise(start.clean(std::min(tuning::least_plausible, 0.5 / start.n_rows)), 1);
}

}  // namespace

double cautious_weight(const Problem& problem) {
  return default_unlabeled_weight(arma::accu(label_weights(problem)),
                                  arma::accu(problem.row_weights()), problem.labels.classes());
}

Fit refine_gaussians(const Problem& problem, arma::mat start, const Context& context) {
  GaussianEmOptions options{.shrinkage = tuning::refinement_shrinkage,
                            .unlabeled_weight = cautious_weight(problem),
                            .tolerance = 0,
                            .max_iterations = tuning::gaussian_steps - 1,
                            .accelerate = false};
  // Every feature is taken as a number.
  const auto rows = MixtureRows::of(problem.with_features(problem.features), false, context);
  const MixtureFitter fitter(options, rows, context);
  const Ascent ascent = fitter.refined(plausible_classes(std::move(start)));
  const ModelPtr model =
      std::make_shared<LinearModel>(fitter.model_of(ascent.mixture)->linear_scores());
  return {.probabilities = model->predict(problem.features, context), .model = model};
}

Fit refine_multinomials(const Problem& problem, arma::mat start, const Context& context) {
  NaiveBayesOptions options{
      .unlabeled_weight = 1, .tolerance = 0, .max_iterations = tuning::multinomial_steps - 1};
  Fit fit = fit_multinomials(options, problem, plausible_classes(std::move(start)), context);
  fit.summary = {};  // it stops early on purpose
  return fit;
}

}  // namespace semisup
