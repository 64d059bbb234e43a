#pragma once

#include "learners/generative/mixture_steps.hpp"
#include "model/mixture_model.hpp"

namespace semisup {

/// What one pass over the steps' rows says of `mixture`, and of how it differs from
/// `labels_alone`: the findings without the standard errors, the worth and what was tried.
MixtureFindings likelihood_of(const Mixture& mixture, const Mixture& labels_alone,
                              const MixtureSteps& steps, const Context& context);

}  // namespace semisup
