#pragma once

#include "learners/automatic/cross_validation.hpp"

namespace semisup {

/// The calibrated, weighted mean of the candidates that are still in, with its held-out answers,
/// the candidates' standings, and its members' warnings. Its baseline is the same blend of the
/// supervised candidates.
Fit blend(const std::vector<CandidateFit>& candidates, const Problem& problem,
          const AutoOptions& options);

}  // namespace semisup
