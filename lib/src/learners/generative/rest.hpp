#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// The method itself, unless the problem has a rest class that it cannot find. Then a mixture of
/// all rows tells the rest from the labeled classes, and the method tells those apart.
LearnerPtr with_rest(LearnerPtr method, const Problem& problem);

}  // namespace semisup
