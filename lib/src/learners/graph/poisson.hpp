#pragma once

#include "learners/graph/transduction.hpp"

namespace semisup {

/// Y − mean(Y) on the labeled nodes, so that each class's sources sum to 0. With `balance`, each
/// class's labels weigh 1 in all. It has a row for each of the component's own classes.
arma::mat poisson_sources(const LabeledComponent& component, bool balance);

/// The softmax of Poisson learning's scores, before any class mass.
arma::mat poisson_probabilities(Transduction& task, const std::vector<LabeledComponent>& components,
                                bool balance, const SolverOptions& solver);

}  // namespace semisup
