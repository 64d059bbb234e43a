#pragma once

#include <semisup/learner.hpp>

// Judging a fit from its held-out answers, whatever method made them.

namespace semisup {

/// Fills in Summary::assessment, and adds a note or warning where it calls for one. A `precision`
/// above 0 asks for Assessment::accepted too.
void assess(Fit& fit, const Problem& problem, double precision = 0);

}  // namespace semisup
