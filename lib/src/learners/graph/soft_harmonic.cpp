#include "learners/definition.hpp"
#include "learners/graph/linear_system.hpp"

namespace semisup {
namespace {

void describe_soft_harmonic(SoftHarmonicOptions& options, OptionTable& table) {
  table.add("smoothness", options.smoothness, at_least(1e-150).at_most(1e150),
            "Weight of the Laplacian; auto is 1 over the mean degree, or 100 over it with fit=all");
  table.add("fit", options.fit, {"labeled", "all"},
            "The rows whose squared error counts; all pulls the unlabeled ones toward zero");
  add_propagation_options(table, options.graph, options.class_mass, options.solver);
}

// With x = D^½ F, a node whose fitted rows weigh m has (m + λd) x = d^½ Y + λd S x.
Fit fit_soft_harmonic(SoftHarmonicOptions& options, const Problem& problem,
                      const Context& context) {
  Transduction task(problem, options.graph, context);
  const arma::vec& degrees = task.ordered_graph().degrees;
  const bool all = options.fit == FittedRows::all;
  const arma::vec masses = task.labels().masses();
  const double mean_degree = arma::accu(degrees) / arma::accu(masses);
  options.smoothness = options.smoothness.value_or((all ? 100 : 1) / std::max(mean_degree, 1e-100));
  const arma::vec& fitted = all ? masses : task.labels().labeled_masses();
  const arma::vec pulls = *options.smoothness * degrees;
  arma::vec damping = pulls / (fitted + pulls);
  damping(arma::find(fitted == 0)).ones();
  const arma::vec strengths = root_degrees(task.ordered_graph()) / (fitted + pulls);
  return task.finish(propagated_shares(task, damping, strengths, options.solver),
                     options.class_mass);
}

}  // namespace

const Definition<SoftHarmonicOptions>& definition(const SoftHarmonicOptions& /*options*/) {
  static const Definition<SoftHarmonicOptions> soft_harmonic{
      .name = "soft-harmonic",
      .help = "Like harmonic, but a row's neighbors can overrule its label",
      .describe = describe_soft_harmonic,
      .fit = fit_soft_harmonic,
      .counterpart = knn_counterpart<SoftHarmonicOptions>,
      .traits = graph_traits<SoftHarmonicOptions>};
  return soft_harmonic;
}

template class Method<SoftHarmonicOptions>;
template Entry entry<SoftHarmonicOptions>();

}  // namespace semisup
