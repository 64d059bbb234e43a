#pragma once

#include <semisup/graph.hpp>

#include "data/transform.hpp"

namespace semisup {

/// [X, P X, P² X], where X holds principal components and P averages over a row's links. Each of
/// the three has the same variance. A classifier on them learns what the neighbors say of a row's
/// class, even where links join unlike rows (Zhu et al. 2020).
Transformed hop_features(const Features& features, const Graph& graph, const Context& context);

}  // namespace semisup
