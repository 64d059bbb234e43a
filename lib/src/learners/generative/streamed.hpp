#pragma once

#include "learners/generative/gaussian_fit.hpp"

namespace semisup {

/// Whether the method needs only sums over the rows, so that those may stay in their files.
bool fits_from_sums(const Learner& method);

/// Fits such a method, and replaces it by its resolved self.
GaussianFit fit_streamed(LearnerPtr& method, const RowSource& source, const Context& context);

}  // namespace semisup
