#pragma once

#include <semisup/context.hpp>

#include "core/random.hpp"
#include "model/mixture.hpp"

// Where EM begins if the labels do not settle it. `sample` is in the mixture's coordinates.

namespace semisup {

/// The rows by their distance from the center, each as often as its weight says. So a start does
/// not depend on the rows' order, and is the same for a weight as for copies.
arma::mat resampled(const arma::mat& sample, arma::vec weights);

/// Gives each class `per_class` components, by k-means on the rows that `classes` assigns to it.
Mixture split_classes(const Mixture& classes, const Densities& densities, std::size_t per_class,
                      const arma::mat& sample, Random& random, const Context& context);

/// Spherical components on the clusters of a short k-means run.
Mixture random_mixture(std::size_t components, std::size_t covariances, const arma::mat& sample,
                       Random& random, const Context& context);

}  // namespace semisup
