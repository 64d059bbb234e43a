#include <semisup/kernel_logistic.hpp>
#include <semisup/logistic.hpp>

#include "core/memory.hpp"
#include "core/random.hpp"
#include "data/content_order.hpp"
#include "data/feature_subset.hpp"
#include "learners/definition.hpp"
#include "learners/supervised/kernel_features.hpp"
#include "model/inner_fit.hpp"
#include "model/linear_model.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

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
  weigh_by_importance(ranks, examples, least_weight, context);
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

Fit fit_kernel_logistic(KernelLogisticOptions& options, const Problem& problem,
                        const Context& context) {
  const TrainingSet examples = training_set_of(problem);
  const arma::uvec chosen =
      Random(context.seed, "landmarks").sample(examples.size(), options.landmarks);
  require_memory(32.0 * chosen.n_elem * examples.size(), "the kernel", "use fewer landmarks");
  RankScores ranks = weighted_ranks(problem, examples, options.least_weight, context);
  const arma::mat points = ranks(examples.values);
  KernelFeatures kernel({points.cols(chosen), examples.weights(chosen)}, {points, examples.weights},
                        options.kernel_width);
  Fit fit = regress(kernel.take_values(), examples, options, context);
  fit.model = kernel.model(fit.model_as<LinearModel>().scores(), problem.features.dimensions(),
                           examples.features, std::move(ranks));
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
