#include <semisup/kernel_logistic.hpp>
#include <semisup/logistic.hpp>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/random.hpp"
#include "data/content_order.hpp"
#include "data/feature_subset.hpp"
#include "learners/definition.hpp"
#include "learners/supervised/trees.hpp"
#include "model/inner_fit.hpp"
#include "model/kernel_model.hpp"
#include "model/linear_model.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The prior variances of a score's curved and linear parts.
constexpr double curved_variance = 12;
constexpr double linear_variance = 3;
constexpr std::size_t importance_trees = 50;
/// Importances from a handful of labels are mostly chance.
constexpr double labels_for_half_trust = 5;
constexpr std::size_t most_ranked_rows = 2048;

void describe_kernel_logistic(KernelLogisticOptions& options, OptionTable& table) {
  table.add("regularization", options.regularization, above(0),
            "Weight of half the squared norm of the scores, against the summed loss");
  table.add("kernel-width", options.kernel_width, at_least(1e-6).at_most(1e6),
            "Distance at which the kernel falls to 1/e, in mean distances between labeled rows");
  table.add("least-weight", options.least_weight, at_least(0).at_most(1),
            "Weight of a feature that a forest never uses; 1 weighs all features alike");
  table.add("landmarks", options.landmarks, at_least(2), "Most labeled rows that center a kernel");
  table.add("tolerance", options.tolerance, above(0), "Relative gradient norm at which to stop");
  table.add("max-iterations", options.max_iterations, at_least(1), "Most L-BFGS iterations");
}

RankScores weighted_ranks(const Problem& problem, const TrainingSet& examples, double least_weight,
                          const Context& context) {
  const arma::uvec rows =
      content_sample(problem.features, sequence(problem.labels.rows()), most_ranked_rows, 0);
  RankScores ranks(FeatureSubset(examples.features).of(problem.features, rows),
                   problem.row_weights()(rows));
  if (least_weight == 1 || ranks.size() == 0) return ranks;
  ForestOptions forest{.trees = importance_trees};
  const arma::vec importance = grow_forest(examples, forest, context).importance;
  if (importance.max() > 0) {
    const double labels = arma::accu(examples.weights);
    const double trust = (1 - least_weight) * labels / (labels + labels_for_half_trust);
    ranks.scale(1 - trust * (1 - importance / importance.max()));
  }
  return ranks;
}

/// Logistic regression on the columns of `points`, with the penalty in their own unit.
Fit regress(arma::mat points, const TrainingSet& examples, const KernelLogisticOptions& options,
            const Context& context) {
  const Problem problem{
      .features = std::move(points),
      .labels = {{examples.classes.begin(), examples.classes.end()}, examples.class_count},
      .weights = examples.weights};
  const double spread = column_statistics(problem.features, problem.weights, context).spread();
  const Logistic logistic{
      {options.regularization / (spread * spread), options.tolerance, options.max_iterations}};
  return fit_inner(logistic, problem, context);
}

// With the landmarks' kernel matrix L Lᵀ, the scores are linear in φ = L⁻¹ k(landmarks, x), and
// their norm is that of the weights (Williams and Seeger 2001).
Fit fit_kernel_logistic(KernelLogisticOptions& options, const Problem& problem,
                        const Context& context) {
  const TrainingSet examples = training_set_of(problem);
  const arma::uvec chosen =
      Random(context.seed, "landmarks").sample(examples.size(), options.landmarks);
  require_memory(32.0 * chosen.n_elem * examples.size(), "the kernel", "use fewer landmarks");
  RankScores ranks = weighted_ranks(problem, examples, options.least_weight, context);
  arma::mat points = ranks(examples.values);
  arma::mat kernel = landmark_distances(points.cols(chosen).t(), points);
  const arma::vec shares = arma::normalise(examples.weights, 1);
  const double distance = arma::dot(arma::normalise(shares(chosen), 1), kernel * shares);
  const double width = distance > 0 ? options.kernel_width * distance : 1;
  ranks.scale(arma::vec(ranks.size(), arma::fill::value(1 / width)));
  points /= width;
  const arma::mat landmarks = points.cols(chosen).t();
  const double squares = arma::accu(arma::square(points) * shares);
  const double slope = squares > 0 ? linear_variance / squares : 0;
  kernel = curved_variance * arma::exp(kernel / -width) + slope * landmarks * points;

  arma::mat factor = kernel.cols(chosen);
  factor.diag() += 1e-6;  // one row may be a landmark twice, with two classes
  if (!arma::chol(factor, arma::symmatl(factor).eval(), "lower")) {
    fail<NumericalError>("the kernel matrix could not be factored");
  }
  const auto triangular = arma::solve_opts::fast + arma::solve_opts::no_approx;
  kernel = arma::solve(arma::trimatl(factor), kernel, triangular);
  Fit fit = regress(std::move(kernel), examples, options, context);
  const Affine& linear = fit.model_as<LinearModel>().scores();
  const arma::mat dual = arma::solve(arma::trimatu(factor.t()), linear.weights.t(), triangular).t();
  fit.model = std::make_shared<KernelModel>(
      problem.features.dimensions(), examples.features, std::move(ranks), landmarks,
      Affine{arma::join_rows(curved_variance * dual, slope * dual * landmarks), linear.bias});
  fit.probabilities = fit.model->predict(problem.features, context);
  return fit;
}

}  // namespace

const Definition<KernelLogisticOptions>& definition(const KernelLogisticOptions& /*options*/) {
  static const Definition<KernelLogisticOptions> kernel{
      .name = "kernel-logistic",
      .help = "Kernel logistic regression on ranks, with columns weighed by their importance",
      .describe = describe_kernel_logistic,
      .fit = fit_kernel_logistic};
  return kernel;
}

template class Method<KernelLogisticOptions>;
template Entry entry<KernelLogisticOptions>();

}  // namespace semisup
