#pragma once

#include <functional>
#include <semisup/learner.hpp>
#include <string_view>

// For a learner that wraps others: derive each inner problem with Problem's own functions, fit it
// with fit_inner(), and adopt() the fits that become part of the answer.

namespace semisup {

/// Learner::fit without its finish: no remarks on the labels, no unfamiliar rows, no assessment.
Fit fit_inner(const Learner& learner, const Problem& problem, const Context& context);

/// Calls `fit` without the sparse features that no row uses, if those are most.
Fit fit_used_features(const Problem& problem, const std::function<Fit(const Problem&)>& fit,
                      const Context& context);

/// Takes on what a step of the work has to tell: its notes and warnings (each once, and after the
/// `member`'s name if there is one), its time on graphs, and any failure to converge.
void adopt(Summary& outer, const Summary& inner, std::string_view member = {});

/// Makes `inner` the answer of `outer`, whose summary so far tells of the steps before it.
void adopt(Fit& outer, Fit inner);

}  // namespace semisup
