#pragma once

#include "learners/automatic/race.hpp"

namespace semisup {

struct Blended {
  /// The calibrated, weighted mean of the candidates that are still in, with its held-out answers,
  /// the candidates' standings, and its members' warnings.
  Fit fit;
  /// The held-out answers of the same blend of the supervised candidates; empty if there is none.
  arma::mat baseline;
};

Blended blend(const std::vector<CandidateFit>& candidates, const Problem& problem,
              const AutoOptions& options);

}  // namespace semisup
