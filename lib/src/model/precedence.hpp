#pragma once

#include <functional>
#include <semisup/learner.hpp>

// Classes are numbered by their names, so whatever goes by their numbers would change with those.

namespace semisup {

/// The classes in an order that owes nothing to their numbers: by the weight of their labels, the
/// greatest first, and then by what their labeled rows hold.
arma::uvec class_precedence(const Problem& problem);

/// Where classes share a column's highest probability, to rounding, the first of them in
/// `precedence` gets the next higher number. An empty one changes nothing.
arma::mat with_ties_broken(arma::mat probabilities, const arma::uvec& precedence);

/// Calls `fit` with the classes numbered by precedence, for a method whose course depends on their
/// order.
Fit fit_by_precedence(const Problem& problem, const std::function<Fit(const Problem&)>& fit);

/// The same as a Definition's fit.
template <auto Fitter, class Options>
Fit by_precedence(Options& options, const Problem& problem, const Context& context) {
  return fit_by_precedence(problem,
                           [&](const Problem& inner) { return Fitter(options, inner, context); });
}

}  // namespace semisup
