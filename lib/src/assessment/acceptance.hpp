#pragma once

#include <optional>

#include "assessment/weighted_trials.hpp"

namespace semisup {

/// The lowest confidence above which the answers are shown, with 90% confidence, to be at least
/// `precision` right; unset if there is none.
///
/// It follows Learn then Test (Angelopoulos et al. 2021): thresholds are tested in an order that is
/// fixed without the trials' outcomes, and the first failure ends the search. So trying many costs
/// no confidence.
std::optional<double> accepting_threshold(const WeightedTrials& evidence, double precision);

/// About how many random labels in all would show that of some rows, if the fit is as right as it
/// is sure; unset if it is that sure of hardly any.
std::optional<double> labels_to_accept(const WeightedTrials& evidence, double precision);

}  // namespace semisup
