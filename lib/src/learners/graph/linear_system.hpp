#pragma once

#include "learners/graph/transduction.hpp"

// The linear methods all solve x = source + M S x, with S = D^-½ W D^-½ and M = diag(damping).

namespace semisup {

/// Adds the graph's options, those of the class mass, tolerance, max-iterations and model-rows.
void add_propagation_options(OptionTable& table, GraphOptions& graph, ClassMassOptions& mass,
                             SolverOptions& solver);

/// Takes and gives one column for each node, and records in the summary how the solver ended.
arma::mat solve_on_graph(const OrderedGraph& graph, const arma::vec& damping, arma::mat sources,
                         const SolverOptions& solver, const Context& context, Summary& summary);

/// Solves with the source strengths[i] · Y_i, and scales each column of x to sum 1.
arma::mat propagated_shares(Transduction& task, const arma::vec& damping,
                            const arma::vec& strengths, const SolverOptions& solver);

/// D^½, with 1 for a row that has no edge.
arma::vec root_degrees(const OrderedGraph& graph);

}  // namespace semisup
