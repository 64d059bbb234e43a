#include "core/progress.hpp"
#include "graph/spectrum.hpp"
#include "learners/definition.hpp"
#include "learners/graph/linear_system.hpp"
#include "numeric/checked.hpp"

namespace semisup {
namespace {

void describe_spectral(SpectralOptions& options, OptionTable& table) {
  table.add("power", options.power, above(0).at_most(20),
            "The kernel is the normalized Laplacian plus epsilon, to the minus this power");
  table.add("epsilon", options.epsilon, at_least(1e-9),
            "Eigenvectors whose values lie below this count about equally");
  table.add("regularization", options.regularization, at_least(1e-9),
            "The ridge, against the kernel's unit diagonal");
  table.add("eigenvectors", options.eigenvectors, at_least(2),
            "Eigenvectors that make the kernel; auto is 200 (100 above 20,000 rows) or 4 a class");
  add_graph_options(table, options.graph);
  add_mass_options(table, options.class_mass);
  add_model_rows_option(table, options.graph);
}

// The kernel is Vᵀ (g − floor) V + floor · I, where g holds its leading eigenvalues and floor is
// the last of them. The second term acts as more ridge, so the regression has one unknown for each
// eigenvector, however many labels there are.
//
// A node of mass m stands for m copies, each with 1/√m of its eigenvectors' entries. The
// differences between the copies are m − 1 more eigenvectors, whose eigenvalue is 1.
arma::mat spectral_scores(const Eigenpairs& pairs, const NodeLabels& labels,
                          const SpectralOptions& options) {
  const arma::vec spectrum = arma::pow(1 + pairs.values / options.epsilon, -options.power);
  const double floor = spectrum.back();
  const arma::vec gains = spectrum - floor;
  const double among_copies = std::max(floor, std::pow(1 + 1 / options.epsilon, -options.power));
  const arma::rowvec masses = labels.masses().t();
  // m times the kernel's diagonal.
  arma::rowvec diagonal = floor + among_copies * (masses - 1);
  for (std::size_t i = 0; i < labels.nodes(); ++i) {
    diagonal[i] = std::max(diagonal[i] + arma::dot(gains, arma::square(pairs.vectors.col(i))),
                           among_copies * masses[i]);
  }

  const arma::uvec rows = labels.labeled_nodes();
  const arma::rowvec counts = labels.labeled_masses()(rows).t();
  const arma::mat targets = arma::normalise(arma::mat(labels.select(rows).votes()), 1);
  const arma::rowvec own = floor / diagonal.cols(rows);
  const arma::rowvec ridge = options.regularization / counts + own;
  arma::mat design = arma::diagmat(arma::sqrt(gains)) * pairs.vectors.cols(rows);
  design.each_row() /= arma::sqrt(diagonal.cols(rows) % ridge);
  const arma::mat weights = solve_positive(
      design * design.t() + arma::eye(gains.n_elem, gains.n_elem),
      design * (targets.each_row() / arma::sqrt(ridge)).t(), "the regression on the eigenvectors");

  arma::mat scores = (weights.each_col() % arma::sqrt(gains)).t() * pairs.vectors;
  scores.each_row() /= arma::sqrt(diagonal);
  scores.cols(rows) += (targets - scores.cols(rows)) * arma::diagmat(own / ridge);
  return scores;
}

/// How much of the labels a kernel of power 1 carries to each node, or 0 if that is faint. Far
/// along a thin graph, the ripples left by cutting off the spectrum outweigh the kernel itself.
arma::vec reach_of_labels(const Transduction& task, const arma::vec& damping,
                          const std::vector<LabeledComponent>& components) {
  const OrderedGraph& graph = task.ordered_graph();
  const arma::vec roots = root_degrees(graph);
  const arma::vec sources = roots % task.labels().labeled_masses() / task.labels().masses();
  Summary unused;
  arma::vec sizes =
      solve_on_graph(graph, damping, sources.t(), {1e-8, 1000}, task.context(), unused).t();
  for (const LabeledComponent& component : components) {
    const arma::vec levels = sizes(component.nodes) / roots(component.nodes);
    const double mean = arma::dot(levels, arma::normalise(component.labels.masses(), 1));
    const double faint = std::min(1e-3 * levels(component.labels.labeled_nodes()).min(), mean / 2);
    sizes(component.nodes(arma::find(levels < faint))).zeros();
  }
  return sizes;
}

Fit fit_spectral(SpectralOptions& options, const Problem& problem, const Context& context) {
  Transduction task(problem, options.graph, context);
  const NodeLabels& labels = task.labels();
  const std::size_t affordable = labels.nodes() <= 20'000 ? 200 : 100;
  options.eigenvectors = options.eigenvectors.value_or(std::max(affordable, 4 * labels.classes()));
  const Stopwatch stopwatch;
  const auto spectra = component_eigenpairs(task.graph(), *options.eigenvectors, context);
  Summary& summary = task.summary();
  summary.graph_seconds += stopwatch.seconds();

  const std::vector<LabeledComponent> components = labeled_components(task.ordered_graph(), labels);
  const arma::vec damping(labels.nodes(), arma::fill::value(1 / (1 + options.epsilon)));
  const arma::vec sizes = reach_of_labels(task, damping, components);
  arma::mat probabilities(labels.classes(), labels.nodes());
  for (const LabeledComponent& component : components) {
    const Eigenpairs& pairs = (*spectra)[component.number];
    set_probabilities(
        component, spectral_scores(pairs, component.labels, options).rows(component.classes),
        component.labels.masses() % arma::sign(sizes(component.nodes)), probabilities);
    summary.converged = summary.converged && pairs.converged;
  }
  task.fill_faint(damping, sizes, "the kernel's precision", probabilities);
  if (!summary.converged) {
    summary.stop_reason = "the eigenvectors did not converge";
    summary.warnings.emplace_back(Topic::inexact,
                                  "the eigenvectors are only approximate; more neighbors may help");
  }
  return task.finish(std::move(probabilities), options.class_mass);
}

}  // namespace

const Definition<SpectralOptions>& definition(const SpectralOptions& /*options*/) {
  static const Definition<SpectralOptions> spectral{
      .name = "spectral",
      .help = "Ridge regression on the graph's smoothest eigenvectors",
      .describe = describe_spectral,
      .fit = fit_spectral,
      .counterpart = knn_counterpart<SpectralOptions>,
      .traits = graph_traits<SpectralOptions>};
  return spectral;
}

template class Method<SpectralOptions>;
template Entry entry<SpectralOptions>();

}  // namespace semisup
