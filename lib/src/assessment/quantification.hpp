#pragma once

#include "assessment/weighted_trials.hpp"

namespace semisup {

/// Fills in WeightedTrials::shares and their variances, for labels that were chosen class by class
/// and so say nothing of the shares themselves. Known shares are taken as they are.
void estimate_shares(WeightedTrials& evidence, const Problem& problem);

}  // namespace semisup
