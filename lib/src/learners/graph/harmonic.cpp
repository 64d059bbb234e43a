#include "learners/definition.hpp"
#include "learners/graph/linear_system.hpp"

namespace semisup {
namespace {

void describe_harmonic(HarmonicOptions& options, OptionTable& table) {
  add_propagation_options(table, options.graph, options.class_mass, options.solver);
}

// With x = D^½ F, an unlabeled node has x = S x, and a labeled one D^½ times its labels' shares.
Fit fit_harmonic(HarmonicOptions& options, const Problem& problem, const Context& context) {
  Transduction task(problem, options.graph, context);
  const arma::uvec labeled = task.labels().labeled_nodes();
  arma::vec damping(task.labels().nodes(), arma::fill::ones);
  damping(labeled).zeros();
  arma::vec strengths = root_degrees(task.ordered_graph());
  strengths(labeled) /= task.labels().labeled_masses()(labeled);
  return task.finish(propagated_shares(task, damping, strengths, options.solver),
                     options.class_mass);
}

}  // namespace

const Definition<HarmonicOptions>& definition(const HarmonicOptions& /*options*/) {
  static const Definition<HarmonicOptions> harmonic{
      .name = "harmonic",
      .help = "Makes each unlabeled row the weighted mean of its neighbors",
      .describe = describe_harmonic,
      .fit = fit_harmonic,
      .counterpart = knn_counterpart<HarmonicOptions>,
      .traits = graph_traits<HarmonicOptions>};
  return harmonic;
}

template class Method<HarmonicOptions>;
template Entry entry<HarmonicOptions>();

}  // namespace semisup
