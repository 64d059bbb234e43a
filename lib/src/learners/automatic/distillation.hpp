#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// Replaces the fit's model by a student that learns the fit's probabilities (Buciluă, Caruana and
/// Niculescu-Mizil 2006; Hinton, Vinyals and Dean 2015). The members of a blend keep training rows,
/// or weights that are sums of a few labeled ones. The student's weights are sums over all rows,
/// and what else it keeps are means of at least five. The problem must have features.
void distill(Fit& fit, const Problem& problem, const Context& context);

}  // namespace semisup
