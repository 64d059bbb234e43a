#include <algorithm>
#include <semisup/network.hpp>

#include "core/fail.hpp"
#include "graph/construction.hpp"
#include "learners/definition.hpp"
#include "learners/neural/network_loss.hpp"
#include "model/iterations.hpp"
#include "model/layers.hpp"
#include "model/linear_model.hpp"
#include "model/precedence.hpp"
#include "model/transformed_model.hpp"

namespace semisup {
namespace {

void describe_network(NetworkOptions& options, OptionTable& table) {
  table.add("hidden", options.hidden, at_least(1), "none", "Units in each hidden layer");
  table.add("regularization", options.regularization, above(0),
            "Weight of half the squared norm of the weights, against the labels' summed loss");
  table.add("entropy", options.entropy, at_least(0),
            "Weight of the mean entropy of the unlabeled rows' predictions");
  table.add("balance-weight", options.balance_weight, at_least(0),
            "Cost of unexpected class shares, relative to the entropy");
  table.needs("balance-weight", "entropy above 0", [&] { return options.entropy > 0; });
  table.add("smoothness", options.smoothness, at_least(0),
            "Weight of the variation along the graph's edges");
  const std::size_t before_smoothing = table.fields().size();
  table.add("smooth-at", options.smooth_at, {"output", "hidden", "embedding"},
            "Which values are kept smooth: the scores, the last hidden layer or a side output");
  add_graph_options(table, options.graph);
  for (std::size_t i = before_smoothing; i < table.fields().size(); ++i) {
    table.needs(table.fields()[i].name, "smoothness above 0",
                [&] { return options.smoothness > 0; });
  }
  table.add("tolerance", options.tolerance, above(0), "Relative gradient norm at which to stop");
  table.add("max-iterations", options.max_iterations, at_least(1),
            "Most L-BFGS iterations in a stage");
}

double usual_regularization(const NetworkOptions& options) {
  if (options.hidden.empty()) return 1;
  // Smooth scores are regularized already, and need large weights to turn sharply in a gap.
  return options.smoothness > 0 && options.smooth_at == SmoothAt::output ? 0.001 : 0.1;
}

/// The entropy is lowest wherever the network is sure, rightly or not. So it gets its weight by
/// stages, from a fit without it.
Descent train_network(const NetworkOptions& options, const Problem& problem, arma::mat& point,
                      const Context& context) {
  const auto descend = [&](double strength, std::size_t iterations) {
    NetworkOptions stage = options;
    stage.entropy *= strength;
    const NetworkLoss loss(stage, problem, context);
    const Objective objective = [&](const arma::mat& at, arma::mat& gradient) {
      return loss(at, gradient, context);
    };
    return minimize(objective, point, {options.tolerance, iterations}, context);
  };
  if (options.entropy > 0) {
    descend(0, options.max_iterations);
    for (const double strength : {0.1, 0.2, 0.5}) {
      descend(strength, std::min<std::size_t>(20, options.max_iterations));
    }
  }
  return descend(1, options.max_iterations);
}

ModelPtr network_model(std::vector<Affine> maps, std::size_t classes) {
  const auto scores = std::make_shared<LinearModel>(
      Affine{maps.back().weights.head_rows(classes), maps.back().bias.head(classes)});
  maps.pop_back();
  if (maps.empty()) return scores;
  return std::make_shared<TransformedModel>(std::make_shared<Layers>(std::move(maps)), scores);
}

Fit fit_network(NetworkOptions& options, const Problem& given, const Context& context) {
  if (options.smoothness > 0 && options.smooth_at != SmoothAt::output && options.hidden.empty()) {
    fail<OptionError>("network: without a hidden layer, smooth-at must be output");
  }
  if (!options.regularization) options.regularization = usual_regularization(options);
  Fit fit;
  Problem problem = given;
  const Features& features = problem.features;
  const Perceptron perceptron = perceptron_for(options, problem);
  perceptron.require_room(features.rows());
  if (options.smoothness > 0) {
    problem.graph = graph_of(features, given.graph, options.graph, context, fit.summary);
  }

  Random random(context.seed, "network");
  const Normalized sample(features.select(random.sample(features.rows(), 1000)),
                          column_statistics(features, problem.weights, context));
  arma::mat point = perceptron.start(sample, random, context);
  // All classes start alike, so that their order does not matter.
  const std::size_t classes = problem.labels.classes();
  perceptron.layer(point, perceptron.depth() - 1).head_rows(classes).zeros();

  record_stop(fit.summary, train_network(options, problem, point, context));
  fit.model = network_model(perceptron.maps(point, sample), classes);
  fit.probabilities = fit.model->predict(features, context);
  return fit;
}

LearnerPtr network_counterpart(const NetworkOptions& options) {
  if (options.entropy == 0 && options.smoothness == 0) return nullptr;
  return std::make_shared<Network>(NetworkOptions{.hidden = options.hidden,
                                                  .regularization = options.regularization,
                                                  .tolerance = options.tolerance,
                                                  .max_iterations = options.max_iterations});
}

}  // namespace

const Definition<NetworkOptions>& definition(const NetworkOptions& /*options*/) {
  static const Definition<NetworkOptions> network{
      .name = "network",
      .help = "A small neural network, supervised unless entropy or smoothness is set",
      .describe = describe_network,
      .fit = by_precedence<fit_network>,
      .counterpart = network_counterpart};
  return network;
}

template class Method<NetworkOptions>;
template Entry entry<NetworkOptions>();

}  // namespace semisup
