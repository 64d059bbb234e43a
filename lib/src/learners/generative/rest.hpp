#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// Fits a problem with Problem::rest. Mixture components that hold no labels are the rest, and
/// `method` tells the labeled classes apart, if there are several.
Fit fit_with_rest(const Learner& method, const Problem& problem, const Context& context);

}  // namespace semisup
