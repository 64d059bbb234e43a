#pragma once

#include "learners/generative/mixture_fitter.hpp"

namespace semisup {

/// Loog's maximum contrastive pessimistic likelihood (2016). With L(θ, q) the log-likelihood of all
/// rows if the unlabeled ones have the classes q, it seeks
///
///     max_θ min_q L(θ, q) − L(supervised, q).
///
/// The objective is that minimum, computed exactly, of the best θ so far. It starts at 0 with
/// θ = supervised, so whatever the true classes are, the result explains them at least as well.
Ascent contrastive_pessimistic(Mixture supervised, const MixtureSteps& steps,
                               const MixtureRows& rows, const GaussianEmOptions& options,
                               const Context& context);

}  // namespace semisup
