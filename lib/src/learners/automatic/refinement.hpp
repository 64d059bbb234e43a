#pragma once

#include <semisup/learner.hpp>

// A few steps of EM that start from other methods' probabilities for all rows, and not from the
// labels alone. A graph finds each class's rows even from one label; a mixture fitted to those rows
// then draws better borders than the graph, and has a small, linear model.

namespace semisup {

/// The weight of an unlabeled row at which classes that are not clusters cannot overrule the
/// labels.
double cautious_weight(const Problem& problem);

/// Gaussian classes with one covariance. `start` is classes × rows.
Fit refine_gaussians(const Problem& problem, arma::mat start, const Context& context);

/// Multinomial classes. Throws DataError if a feature is negative.
Fit refine_multinomials(const Problem& problem, arma::mat start, const Context& context);

}  // namespace semisup
