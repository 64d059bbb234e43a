#pragma once

#include <semisup/learner.hpp>

#include "validation/calibration.hpp"

namespace semisup {

/// How many held-out labels a second opinion is worth, if it covers as many unlabeled rows.
inline constexpr double second_opinion_worth = 30;

/// A calibration that needs no held-out label. Methods that rest on unlike assumptions seldom make
/// the same mistake, so the share of the unlabeled rows on which they agree is about the share that
/// they get right. This is the inverse temperature at which
/// `method`'s `probabilities` for the problem are that sure. It is worth nothing if no other method
/// can be asked.
TemperatureGuess second_opinion(const Learner& method, const Problem& problem,
                                const arma::mat& probabilities, const Context& context);

}  // namespace semisup
