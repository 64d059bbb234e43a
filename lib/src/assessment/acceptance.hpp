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

/// The threshold for the fit's model, which may be a student that answers otherwise than the fit.
/// It is the lowest from the fit's own on at which, by the fit's probabilities, the model's
/// accepted answers are as right as the fit's, less the margin by which those kept the promise. It
/// is infinite if there is none.
double threshold_for_model(const Fit& fit, const Problem& problem, double precision,
                           const Context& context);

/// About how many random labels in all would show that of some rows, if the fit is as right as it
/// is sure; unset if it is that sure of hardly any.
std::optional<double> labels_to_accept(const WeightedTrials& evidence, double precision);

}  // namespace semisup
