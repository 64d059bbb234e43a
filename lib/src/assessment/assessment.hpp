#pragma once

#include <semisup/learner.hpp>

// Judging a fit from its held-out answers, whatever method made them.

namespace semisup {

/// Fills in the figures of Summary::assessment, and adds a note or warning where they call for one.
/// `baseline` holds a supervised fit's held-out answers for the same rows, or is empty.
void assess(Fit& fit, const Problem& problem, const arma::mat& baseline);

/// Replaces the gain and the verdict of an assessed fit.
void assess_gain(Fit& fit, const Problem& problem, const arma::mat& baseline);

/// Fills in Assessment::accepted, with a warning if no row can be accepted.
void assess_precision(Fit& fit, const Problem& problem, double precision);

}  // namespace semisup
