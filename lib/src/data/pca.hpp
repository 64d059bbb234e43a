#pragma once

#include "data/normalized.hpp"
#include "data/transform.hpp"

namespace semisup {

/// Orthonormal rows that roughly span the leading principal components, by randomized subspace
/// iteration (Halko, Martinsson and Tropp 2011). `scores` is random, with a row for each direction
/// and a column for each row of the data. A model of format 1 repeats these steps for its neighbor
/// search, so they must stay as they are.
arma::mat leading_subspace(const Normalized& data, arma::mat scores, int passes,
                           const Context& context, const arma::vec& weights = {});

/// The scores on at most `count` leading principal components, in the features' own unit. The
/// transform is a Projection. Directions without variance are left out, but one is always kept.
/// Sparse features are never made dense. The result is cached, and does not depend on the seed.
/// Rows count by their weights, if there are any.
Transformed principal_components(const Features& features, std::size_t count,
                                 const Context& context, const arma::vec& weights = {});

}  // namespace semisup
