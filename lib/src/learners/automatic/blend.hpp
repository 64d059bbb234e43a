#pragma once

#include "learners/automatic/race.hpp"

namespace semisup {

/// The calibrated, weighted mean of the candidates that are still in, with its held-out answers,
/// their assessment, and its members' warnings.
Fit blend(std::vector<CandidateFit> candidates, const Problem& problem, const AutoOptions& options);

}  // namespace semisup
