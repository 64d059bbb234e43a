#include "learners/definition.hpp"
#include "learners/graph/linear_system.hpp"

namespace semisup {
namespace {

void describe_poisson(PoissonOptions& options, OptionTable& table) {
  add_propagation_options(table, options.graph, options.class_mass, options.solver);
}

/// Y − mean(Y) on the labeled rows, so that each class's sources sum to 0.
arma::mat poisson_sources(const NodeLabels& labels, bool balance) {
  arma::mat sources(labels.votes());
  if (balance) sources = arma::normalise(sources, 1, 1);
  const arma::vec mean = arma::normalise(arma::sum(sources, 1), 1);
  return sources - mean * arma::sum(sources, 0);
}

Fit fit_poisson(PoissonOptions& options, const Problem& problem, const Context& context) {
  Transduction task(problem, options.graph, context);
  const OrderedGraph& graph = task.ordered_graph();
  const std::vector<LabeledComponent> components = labeled_components(graph, task.labels());
  arma::mat sources(task.labels().classes(), task.labels().nodes());
  for (const LabeledComponent& component : components) {
    sources.cols(component.nodes) =
        poisson_sources(component.labels, options.class_mass.rule != ClassMass::off);
  }
  // With x = D^½ F, L F = B becomes x = D^-½ B + S x.
  const arma::rowvec roots = root_degrees(graph).t();
  sources.each_row() /= roots;
  arma::mat scores = solve_on_graph(graph, arma::ones(roots.n_elem), sources, options.solver,
                                    context, task.summary());
  scores.each_row() /= roots;

  arma::mat probabilities(arma::size(scores));
  for (const LabeledComponent& component : components) {
    arma::mat own = scores.cols(component.nodes);
    own.each_col() -= own * arma::normalise(graph.degrees(component.nodes), 1);
    set_probabilities(component, own, component.labels.masses(), probabilities);
  }
  return task.finish(std::move(probabilities), options.class_mass);
}

}  // namespace

const Definition<PoissonOptions>& definition(const PoissonOptions& /*options*/) {
  static const Definition<PoissonOptions> poisson{
      .name = "poisson",
      .help = "Treats labels as sources and sinks; sound with one label per class",
      .describe = describe_poisson,
      .fit = fit_poisson,
      .counterpart = knn_counterpart<PoissonOptions>,
      .traits = graph_traits<PoissonOptions>};
  return poisson;
}

template class Method<PoissonOptions>;
template Entry entry<PoissonOptions>();

}  // namespace semisup
