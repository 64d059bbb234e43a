// Algorithm 2 of Calder, Cook, Thorpe and Slepčev (2020).

#include "core/progress.hpp"
#include "learners/definition.hpp"
#include "learners/graph/linear_system.hpp"
#include "learners/graph/poisson.hpp"
#include "learners/graph/share_offsets.hpp"
#include "model/precedence.hpp"

namespace semisup {
namespace {

void describe_poisson_mbo(PoissonMboOptions& options, OptionTable& table) {
  table.add("rounds", options.rounds, at_least(1), "Most rounds of diffusing and then rounding");
  table.add("steps", options.steps, at_least(1), "Steps of diffusion in a round");
  table.add("fidelity", options.fidelity, at_least(0).at_most(1e15),
            "Strength of the labels as sources, in units of the mean degree");
  add_propagation_options(table, options.graph, options.class_mass, options.solver);
}

/// u ← u − dt (L u − μ B) / mass, with the longest dt for which that is a mean of neighbors.
class HeatFlow {
 public:
  HeatFlow(const Transduction& task, const std::vector<LabeledComponent>& components,
           double fidelity)
      : graph_(task.ordered_graph()), labeled_(graph_.places(task.labels().labeled_nodes())) {
    const arma::vec masses = task.labels().masses();
    const arma::vec rates = 1 / (masses * std::max(arma::max(graph_.degrees / masses), 1e-300));
    const arma::vec roots = arma::sqrt(graph_.degrees(graph_.rows));
    for (std::size_t i = 0; i < roots.n_elem; ++i) {
      const std::size_t node = graph_.rows[i];
      step_.add(i, 1 - rates[node] * graph_.degrees[node]);
      for_each_entry(graph_.normalized, i, [&](std::size_t j, double value) {
        step_.add(j, rates[node] * (value * roots[i] * roots[j]));
      });
      step_.end_row();
    }

    arma::mat sources(task.labels().classes(), masses.n_elem);
    for (const LabeledComponent& component : components) {
      sources(component.classes, component.nodes) = poisson_sources(component, false);
    }
    sources.each_row() %= (rates * (arma::accu(graph_.degrees) / arma::accu(masses))).t();
    sources_ = fidelity * sources.cols(graph_.rows(labeled_));
  }

  /// Starts from the classes' indicators.
  arma::mat operator()(const arma::uvec& classes, std::size_t steps, const Context& context) const {
    arma::mat heat(sources_.n_rows, classes.n_elem);
    arma::mat next(arma::size(heat));
    for (std::size_t i = 0; i < classes.n_elem; ++i) heat.at(classes[i], graph_.places[i]) = 1;
    for (std::size_t step = 0; step < steps; ++step) {
      blend_into(next, step_, {}, heat, context);
      next.cols(labeled_) += sources_;
      heat.swap(next);
    }
    return heat.cols(graph_.places);
  }

 private:
  const OrderedGraph& graph_;
  CompressedRows step_;
  /// The places of the labeled nodes, and what a step adds there.
  arma::uvec labeled_;
  arma::mat sources_;
};

Fit fit_poisson_mbo(PoissonMboOptions& options, const Problem& problem, const Context& context) {
  Transduction task(problem, options.graph, context);
  const std::vector<LabeledComponent> components =
      labeled_components(task.ordered_graph(), task.labels());
  const bool by_shares = options.class_mass.rule != ClassMass::off;
  arma::uvec classes =
      arma::index_max(
          task.rescaled(poisson_probabilities(task, components, by_shares, options.solver),
                        options.class_mass),
          0)
          .t();

  // A component takes only the classes that are labeled in it.
  arma::mat barred(task.labels().classes(), classes.n_elem, arma::fill::value(-arma::datum::inf));
  for (const LabeledComponent& component : components) {
    barred(component.classes, component.nodes).zeros();
  }
  const arma::uvec& reached = task.reached();
  const arma::vec masses = task.labels().masses()(reached);
  const arma::vec shares = wanted_shares(options.class_mass, task.labels(), problem.shares);
  const HeatFlow flow(task, components, options.fidelity);
  arma::vec offsets(shares.n_elem);
  arma::mat scores;
  for (std::size_t round = 0; round < options.rounds; ++round) {
    report_progress(context, {"moving the borders", round, options.rounds});
    scores = flow(classes, options.steps, context) + barred;
    const arma::uvec next = by_shares
                                ? assign_by_shares(scores.cols(reached), masses, shares, offsets)
                                : arma::index_max(scores.cols(reached), 0).eval().t().eval();
    task.summary().figures["rounds"] = round + 1;
    if (arma::all(next == classes(reached))) break;
    classes(reached) = next;
  }

  scores.each_col() += offsets;
  arma::mat probabilities(arma::size(scores));
  for (const LabeledComponent& component : components) {
    set_probabilities(component, scores(component.classes, component.nodes),
                      component.labels.masses(), probabilities);
  }
  return task.finish(std::move(probabilities), {.rule = ClassMass::off});
}

}  // namespace

const Definition<PoissonMboOptions>& definition(const PoissonMboOptions& /*options*/) {
  static const Definition<PoissonMboOptions> poisson_mbo{
      .name = "poisson-mbo",
      .help = "Moves poisson's borders to the graph's thin places, and holds the classes' shares",
      .describe = describe_poisson_mbo,
      .fit =
          [](PoissonMboOptions& options, const Problem& problem, const Context& context) {
            // A list of shares goes by the classes' numbers.
            return options.class_mass.shares.empty()
                       ? by_precedence<fit_poisson_mbo>(options, problem, context)
                       : fit_poisson_mbo(options, problem, context);
          },
      .counterpart = knn_counterpart<PoissonMboOptions>,
      .traits = graph_traits<PoissonMboOptions>};
  return poisson_mbo;
}

template class Method<PoissonMboOptions>;
template Entry entry<PoissonMboOptions>();

}  // namespace semisup
