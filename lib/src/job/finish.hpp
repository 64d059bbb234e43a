#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// A user's problem as it is fitted and finished: its weights count rows and, if the fit is to be
/// assessed, near-copies are grouped.
Problem ready_for(const Learner& learner, Problem problem, const Context& context);

/// What every fit that a user sees gets once, at the end: remarks on the labels, a Pipeline's
/// unfamiliar rows, and the assessment. The problem may be a sample of data that has so many
/// `unlabeled_rows` in all.
void finish_fit(Fit& fit, const Learner& learner, const Problem& problem, double unlabeled_rows,
                const Context& context);

}  // namespace semisup
