#include "learners/graph/poisson.hpp"

#include "learners/definition.hpp"
#include "learners/graph/linear_system.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

void describe_poisson(PoissonOptions& options, OptionTable& table) {
  add_propagation_options(table, options.graph, options.class_mass, options.solver);
}

Fit fit_poisson(PoissonOptions& options, const Problem& problem, const Context& context) {
  Transduction task(problem, options.graph, context);
  return task.finish(
      poisson_probabilities(task, labeled_components(task.ordered_graph(), task.labels()),
                            options.class_mass.rule != ClassMass::off, options.solver),
      options.class_mass);
}

}  // namespace

arma::mat poisson_sources(const LabeledComponent& component, bool balance) {
  const arma::uvec labeled = component.labels.labeled_nodes();
  arma::mat votes = arma::mat(component.labels.votes().cols(labeled)).rows(component.classes);
  if (balance) votes = arma::normalise(votes, 1, 1);
  const arma::vec mean = arma::normalise(arma::sum(votes, 1), 1);
  arma::mat sources(votes.n_rows, component.nodes.n_elem);
  sources.cols(labeled) = votes - mean * arma::sum(votes, 0);
  return sources;
}

arma::mat poisson_probabilities(Transduction& task, const std::vector<LabeledComponent>& components,
                                bool balance, const SolverOptions& solver) {
  const OrderedGraph& graph = task.ordered_graph();
  // Components do not touch, so one system serves a different class in each.
  std::size_t systems = 0;
  for (const LabeledComponent& component : components) {
    systems = std::max<std::size_t>(systems, component.classes.n_elem);
  }
  arma::mat sources(systems, task.labels().nodes());
  for (const LabeledComponent& component : components) {
    sources(sequence(component.classes.n_elem), component.nodes) =
        poisson_sources(component, balance);
  }
  // With x = D^½ F, L F = B becomes x = D^-½ B + S x.
  const arma::rowvec roots = root_degrees(graph).t();
  sources.each_row() /= roots;
  arma::mat scores = solve_on_graph(graph, arma::ones(roots.n_elem), sources, solver,
                                    task.context(), task.summary());
  scores.each_row() /= roots;

  arma::mat probabilities(task.labels().classes(), task.labels().nodes());
  for (const LabeledComponent& component : components) {
    arma::mat own = scores(sequence(component.classes.n_elem), component.nodes);
    own.each_col() -= own * arma::normalise(graph.degrees(component.nodes), 1);
    set_probabilities(component, std::move(own), component.labels.masses(), probabilities);
  }
  return probabilities;
}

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
