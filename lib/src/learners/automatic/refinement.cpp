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

/// Each class's mean from its labels alone. The mixture says along which axes the classes differ,
/// and by how much, so the rest of a label is noise: with variance b between the classes and 1
/// within, the mean of n labels is shrunk by n b / (n b + 1).
Mixture at_labels(Mixture mixture, const Moments& labeled) {
  const arma::mat axes = discriminant_axes(mixture, mixture.components() - 1);
  const arma::vec center = mixture.means * mixture.priors;
  const arma::vec between =
      arma::square(axes.t() * (mixture.means.each_col() - center)) * mixture.priors;
  arma::mat along = axes.t() * (labeled.sums - center * labeled.counts.t());
  along.each_col() %= between;
  along /= between * labeled.counts.t() + 1;
  mixture.means = (mixture.covariances[0] * axes * along).eval().each_col() + center;
  return mixture;
}

}  // namespace

double cautious_weight(const Problem& problem) {
  return default_unlabeled_weight(arma::accu(label_weights(problem)),
                                  arma::accu(problem.row_weights()), problem.labels.classes());
}

Fit refine_gaussians(const Problem& problem, arma::mat start, const Context& context) {
  GaussianEmOptions options{
      .shrinkage = tuning::refinement_shrinkage,
      .unlabeled_weight = std::min(1.0, tuning::refinement_boldness * cautious_weight(problem)),
      .fixed_priors = false,
      .tolerance = 0,
      .max_iterations = 1,
      .accelerate = false};
  // Every feature is taken as a number.
  const auto rows = MixtureRows::of(problem.with_features(problem.features), false, context);
  const MixtureFitter fitter(options, rows, context);
  const auto mixture_from = [&](arma::mat answers) {
    return fitter.refined(plausible_classes(std::move(answers))).mixture;
  };
  const auto model_of = [&](Mixture mixture) {
    return std::make_shared<LinearModel>(fitter.model_of(std::move(mixture))->linear_scores());
  };
  // Wrong guesses still teach the covariance, but hold the means in wrong places. So the means
  // return to the labels, and only the covariance is carried over.
  const Moments labeled = assigned_moments(rows, {}, 0, context);
  for (std::size_t restart = 0; restart < tuning::refinement_steps; ++restart) {
    start = model_of(at_labels(mixture_from(std::move(start)), labeled))
                ->predict(problem.features, context);
  }
  options.max_iterations = tuning::refinement_steps;
  const ModelPtr model = model_of(mixture_from(std::move(start)));
  return {.probabilities = model->predict(problem.features, context), .model = model};
}

Fit refine_multinomials(const Problem& problem, arma::mat start, const Context& context) {
  NaiveBayesOptions options{
      .unlabeled_weight = 1, .tolerance = 0, .max_iterations = tuning::refinement_steps - 1};
  Fit fit = fit_multinomials(options, problem, plausible_classes(std::move(start)), context);
  fit.summary = {};  // it stops early on purpose
  return fit;
}

}  // namespace semisup
