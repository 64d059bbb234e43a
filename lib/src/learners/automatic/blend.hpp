#pragma once

#include "learners/automatic/cross_validation.hpp"

namespace semisup {

/// The calibrated, weighted mean of the candidates that are still in, with its held-out answers,
/// the candidates' standings, and its members' warnings. Its baseline is the same blend of the
/// supervised candidates.
Fit blend(const std::vector<CandidateFit>& candidates, const Problem& problem,
          const AutoOptions& options);

/// A further inverse temperature for the blend, of at most 1, as far as its labels could not be
/// held out. The members' agreement then stands in for the accuracy: methods that rest on unlike
/// assumptions seldom make the same mistake.
double softening(const std::vector<CandidateFit>& candidates, const Fit& blended,
                 const Problem& problem);

}  // namespace semisup
