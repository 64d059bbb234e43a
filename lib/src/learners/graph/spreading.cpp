#include "learners/definition.hpp"
#include "learners/graph/linear_system.hpp"

namespace semisup {
namespace {

void describe_spreading(SpreadingOptions& options, OptionTable& table) {
  table.add("alpha", options.alpha, above(0).below(1),
            "The share of a row's score that comes from its neighbors; labels go farther near 1");
  add_propagation_options(table, options.graph, options.class_mass, options.solver);
}

// F = (1 − α) Y + α S F. For a node of mass m, x is √m times the F of each copy, whose Y is 1/m of
// the node's.
Fit fit_spreading(SpreadingOptions& options, const Problem& problem, const Context& context) {
  Transduction task(problem, options.graph, context);
  const arma::vec alpha(task.labels().nodes(), arma::fill::value(options.alpha));
  const arma::vec strengths = (1 - alpha) / arma::sqrt(task.labels().masses());
  return task.finish(propagated_shares(task, alpha, strengths, options.solver), options.class_mass);
}

}  // namespace

const Definition<SpreadingOptions>& definition(const SpreadingOptions& /*options*/) {
  static const Definition<SpreadingOptions> spreading{
      .name = "spreading",
      .help = "Spreads the labels over the normalized graph, fading with distance",
      .describe = describe_spreading,
      .fit = fit_spreading,
      .counterpart = knn_counterpart<SpreadingOptions>,
      .traits = graph_traits<SpreadingOptions>};
  return spreading;
}

template class Method<SpreadingOptions>;
template Entry entry<SpreadingOptions>();

}  // namespace semisup
