// The three learners that fit Gaussians.

#include <semisup/gaussian.hpp>

#include "data/products.hpp"
#include "data/scaling.hpp"
#include "data/targets.hpp"
#include "learners/definition.hpp"
#include "learners/generative/gaussian_fit.hpp"
#include "learners/generative/maximization.hpp"

namespace semisup {
namespace {

void describe_shrinkage(std::optional<double>& shrinkage, OptionTable& table) {
  table.add("shrinkage", shrinkage, at_least(0).below(1),
            "Share of the prior in the covariance; 0 is maximum likelihood");
}

template <class Options>
void describe_structure(Options& options, OptionTable& table) {
  describe_shrinkage(options.shrinkage, table);
  table.add("covariance", options.covariance, covariance_names(),
            "Form of the covariance; auto tries all on held-out labels");
  table.add("components", options.components, at_least(1).at_most(1000),
            "Gaussians in each class; auto is chosen on held-out labels");
  table.add("covariance-prior", options.covariance_prior, {"auto", "weak", "strong", "total"},
            "A sphere that counts little or much, or the covariance of all rows");
  table.add(
      "rank", options.rank, at_least(1),
      "Principal components in which the classes differ; auto is all, unless the table is wide");
  table.add("summarize", options.summarize,
            "Find the likelihood, the standard errors and what the unlabeled rows did");
}

template <class Options>
void describe_ascent(Options& options, OptionTable& table) {
  table.add("restarts", options.restarts, at_least(0),
            "Further random starts; the highest objective wins");
  table.add("tolerance", options.tolerance, at_least(0),
            "Movement of the priors and means at which to stop");
  table.add("max-iterations", options.max_iterations, at_least(1), "Most EM iterations");
}

void describe_em(GaussianEmOptions& options, OptionTable& table) {
  describe_structure(options, table);
  table.add("unlabeled-weight", options.unlabeled_weight, at_least(0).at_most(1),
            "Weight of one unlabeled row; auto is chosen on held-out labels");
  table.add("assignment", options.assignment, {"soft", "hard"},
            "Share a row by its posteriors, or give it to the best component");
  table.add("init", options.init, {"labeled", "random"}, "Where EM starts");
  table.add("fixed-priors", options.fixed_priors,
            "Keep the classes' shares of the labels as priors");
  describe_ascent(options, table);
  table.add("mean-shrinkage", options.mean_shrinkage, at_least(0),
            "Rows at the center of the data that each mean counts as its own");
  table.add("normal-scores", options.normal_scores,
            "Make skewed numbers bell-shaped, unless shrinkage=0 or safe=true");
  table.add("tails", options.tails, {"gaussian", "student"},
            "Student's t gives outliers little weight");
  table.add("degrees", options.degrees, above(0).at_most(1e6),
            "Degrees of freedom of Student's t; fewer make heavier tails");
  table.add("safe", options.safe, "Fit so that the likelihood is never below the supervised fit's");
  table.add("accelerate", options.accelerate,
            "Reach the maximum in fewer and cheaper steps than the textbook's");
  table.needs("degrees", "tails=student", [&] { return options.tails == Tails::student; });
  table.needs("safe", "components=1, init=labeled and assignment=soft", [&] {
    return options.components == 1U && options.init == Init::labeled &&
           options.assignment == Assignment::soft;
  });
  table.needs("restarts", "init=random, or components above 1",
              [&] { return options.init == Init::random || options.components > 1U; });
}

void describe_clusters(ClusterThenLabelOptions& options, OptionTable& table) {
  table.add("clusters", options.clusters, at_least(2).at_most(20'000),
            "Number of Gaussians; auto is two for each class");
  describe_shrinkage(options.shrinkage, table);
  std::vector<std::string> forms = covariance_names();
  forms.pop_back();  // no label is there to choose by
  table.add("covariance", options.covariance, forms, "Form of the covariance");
  describe_ascent(options, table);
}

template <class Options>
Fit fit_classes(Options& options, const Problem& problem, const Context& context) {
  const auto [model, summary, held_out] = fit_gaussians(options, problem, context);
  return {.probabilities = model->predict(problem.features, context),
          .held_out = held_out,
          .model = model,
          .summary = summary};
}

template <class Options>
Traits mixture_traits(const Options& /*options*/) {
  return {.accepts_missing = true, .uses_shares = true};
}

/// classes × clusters. Each label votes by its posteriors. The label nearest to a cluster's mean
/// adds a small vote, which decides for a cluster that holds none.
arma::mat cluster_votes(const MixtureModel& clusters, const Features& labeled, const Labels& labels,
                        const arma::vec& weights, const Context& context) {
  const arma::mat targets = one_hot(labels);
  const Features filled = scaled(labeled, false, context).features;
  const arma::urowvec nearest = arma::index_min(squared_distances(filled, clusters.means()), 0);
  const arma::mat votes = (targets.each_row() % weights.t()) * clusters.posteriors(labeled).t();
  return arma::normalise(votes + 0.01 * targets.cols(nearest), 1);
}

Fit fit_clusters(ClusterThenLabelOptions& options, const Problem& problem, const Context& context) {
  options.clusters = options.clusters.value_or(2 * problem.labels.classes());
  GaussianEmOptions em{.shrinkage = options.shrinkage,
                       .unlabeled_weight = 1,
                       .covariance = options.covariance,
                       .components = options.clusters,
                       .init = Init::random,
                       .restarts = options.restarts,
                       .fixed_priors = false,
                       .tolerance = options.tolerance,
                       .max_iterations = options.max_iterations,
                       .mean_shrinkage = 0,
                       .normal_scores = false,
                       .covariance_prior = CovariancePrior::weak,
                       .summarize = false};
  const arma::uvec rows = problem.labels.labeled_rows();
  // The distance from a label to a cluster takes every feature as a number.
  const Problem blind{.features = problem.features,
                      .labels = {std::vector<Label>(problem.labels.rows()), 1},
                      .weights = problem.weights};
  const GaussianFit fit = fit_gaussians(em, blind, context);
  options.shrinkage = em.shrinkage;
  const ModelPtr model = fit.model->with_votes(
      cluster_votes(*fit.model, problem.features.select(rows), problem.labels.select(rows),
                    problem.row_weights()(rows), context));
  return {.probabilities = model->predict(problem.features, context),
          .model = model,
          .summary = fit.summary};
}

}  // namespace

const Definition<LdaOptions>& definition(const LdaOptions& /*options*/) {
  static const Definition<LdaOptions> lda{.name = "lda",
                                          .help = "Gaussian classes, from the labeled rows",
                                          .describe = describe_structure<LdaOptions>,
                                          .fit = fit_classes<LdaOptions>,
                                          .traits = mixture_traits<LdaOptions>};
  return lda;
}

const Definition<GaussianEmOptions>& definition(const GaussianEmOptions& /*options*/) {
  static const Definition<GaussianEmOptions> em{
      .name = "em",
      .help = "Gaussian classes, started from the labeled rows and refined by EM",
      .describe = describe_em,
      .fit = fit_classes<GaussianEmOptions>,
      .counterpart = [](const GaussianEmOptions& options) -> LearnerPtr {
        return std::make_shared<Lda>(LdaOptions{options.shrinkage, options.covariance, 1,
                                                options.covariance_prior, options.rank});
      },
      .traits = mixture_traits<GaussianEmOptions>};
  return em;
}

const Definition<ClusterThenLabelOptions>& definition(const ClusterThenLabelOptions& /*options*/) {
  static const Definition<ClusterThenLabelOptions> clusters{
      .name = "cluster-then-label",
      .help = "Fits a mixture to all rows; the labels in each cluster vote",
      .describe = describe_clusters,
      .fit = fit_clusters,
      .counterpart = [](const ClusterThenLabelOptions& options) -> LearnerPtr {
        return std::make_shared<Lda>(LdaOptions{.covariance = options.covariance});
      },
      .traits = [](const ClusterThenLabelOptions&) { return Traits{.accepts_missing = true}; }};
  return clusters;
}

template class Method<LdaOptions>;
template class Method<GaussianEmOptions>;
template class Method<ClusterThenLabelOptions>;
template Entry entry<LdaOptions>();
template Entry entry<GaussianEmOptions>();
template Entry entry<ClusterThenLabelOptions>();

}  // namespace semisup
