#include "learners/graph/linear_system.hpp"

#include <fmt/format.h>

#include "core/remark.hpp"
#include "model/iterations.hpp"
#include "numeric/local_solve.hpp"

namespace semisup {

void add_propagation_options(OptionTable& table, GraphOptions& graph, ClassMassOptions& mass,
                             SolverOptions& solver) {
  add_graph_options(table, graph);
  add_mass_options(table, mass);
  table.add("tolerance", solver.tolerance, at_least(1e-15).below(1),
            "Relative residual at which conjugate gradients stop");
  table.add("max-iterations", solver.max_iterations, at_least(1),
            "Most iterations of conjugate gradients");
  add_model_rows_option(table, graph);
}

arma::mat solve_on_graph(const OrderedGraph& graph, const arma::vec& damping, arma::mat sources,
                         const SolverOptions& solver, const Context& context, Summary& summary) {
  const GraphSystem system{graph.normalized, damping(graph.rows),
                           arma::sqrt(graph.degrees(graph.rows))};
  sources = arma::mat(sources.cols(graph.rows));
  const Solution solution = solve_near_sources(system, std::move(sources),
                                               {solver.tolerance, solver.max_iterations}, context);
  record_stop(summary, solution.converged, solution.iterations);
  summary.figures["residual"] = solution.residual;
  if (solution.unknowns < solution.values.n_elem) {
    summary.notes.push_back(remark(
        Topic::fitting, "solved for {:.1f}% of the scores; the others are below the tolerance",
        100.0 * solution.unknowns / solution.values.n_elem));
  }
  return solution.values.cols(graph.places);
}

arma::mat propagated_shares(Transduction& task, const arma::vec& damping,
                            const arma::vec& strengths, const SolverOptions& solver) {
  const OrderedGraph& graph = task.ordered_graph();
  arma::mat scores = arma::mat(task.labels().votes());
  const arma::uvec labeled = task.labels().labeled_nodes();
  for (const std::size_t row : labeled) scores.col(row) *= strengths[row];
  scores =
      solve_on_graph(graph, damping, std::move(scores), solver, task.context(), task.summary());
  scores.clamp(0, arma::datum::inf);

  // Scores fade with the distance from the labels, until they are lost in the solver's error.
  arma::vec sizes = arma::sum(scores, 0).t();
  const double error = 10 * solver.tolerance * arma::median(sizes(labeled));
  for (std::size_t row = 0; row < sizes.n_elem; ++row) {
    if (sizes[row] <= error && !task.labels().is_labeled(row)) sizes[row] = 0;
    if (sizes[row] > 0) scores.col(row) /= sizes[row];
  }
  task.fill_faint(damping, sizes, "the tolerance", scores);
  return scores;
}

arma::vec root_degrees(const OrderedGraph& graph) {
  return arma::sqrt(graph.degrees).eval().replace(0, 1);
}

}  // namespace semisup
