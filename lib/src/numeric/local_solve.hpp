#pragma once

#include "numeric/conjugate_gradients.hpp"

namespace semisup {

/// Solves as conjugate_gradients() does, to the same tolerance. But where many systems have
/// nonnegative sources and solutions that fade away from those, each is solved only on the nodes
/// where it matters, and is 0 on the others.
Solution solve_near_sources(const GraphSystem& system, arma::mat sources, SolveLimits limits,
                            const Context& context);

}  // namespace semisup
