#pragma once

#include "data/transform.hpp"

namespace semisup {

/// The scores on at most `count` leading principal components, in the features' own unit. The
/// transform is a Projection. Directions without variance are left out, but one is always kept.
/// Sparse features are never made dense. The result is cached, and does not depend on the seed.
/// Rows count by their weights, if there are any.
Transformed principal_components(const Features& features, std::size_t count,
                                 const Context& context, const arma::vec& weights = {});

}  // namespace semisup
