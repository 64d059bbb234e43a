#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// with_rest(), for a problem in which rows may be labeled with the rest too. A few such labels do
/// not show all that the rest holds. So the fit without them is blended with one that takes the
/// rest as a class like any other, by how well each answers the labels.
LearnerPtr with_labeled_rest(LearnerPtr method, const Problem& problem);

}  // namespace semisup
