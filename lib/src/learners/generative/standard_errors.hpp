#pragma once

#include "learners/generative/mixture_steps.hpp"
#include "model/mixture_model.hpp"

namespace semisup {

/// Fills in MixtureSummary::mean_errors and MixtureSummary::worth, where the rows can tell them.
/// The steps are those that made `model`.
void add_standard_errors(MixtureSummary& summary, const MixtureModel& model,
                         const MixtureSteps& steps, const Context& context);

}  // namespace semisup
