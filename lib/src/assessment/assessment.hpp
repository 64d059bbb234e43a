#pragma once

#include <semisup/learner.hpp>

// Judging a fit from its held-out answers, whatever method made them.

namespace semisup {

/// Fills in Summary::assessment and Fit::evidence. A `precision` above 0 asks for
/// Assessment::accepted too, and brings a warning if no row is.
void assess(Fit& fit, const Problem& problem, double precision, const Context& context);

}  // namespace semisup
