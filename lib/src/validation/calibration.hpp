#pragma once

#include <semisup/learner.hpp>

#include "validation/trials.hpp"

namespace semisup {

/// What is expected of a calibration's power before any trial: log power is normal.
struct PowerPrior {
  double median;
  double log_deviation;
};

/// For a method of which nothing is known.
inline constexpr PowerPrior loose_power_prior{.median = 1, .log_deviation = 1.25};

struct Calibration {
  /// The most probable power for tempered(), given the trials.
  double power;
  /// The trials' probabilities, each tempered by the power that the other units' trials give.
  arma::mat probabilities;
};

/// Temperature scaling.
Calibration cross_calibration(const Trials& trials, PowerPrior prior);

/// The same in place, on answers that are laid out as Fit::held_out. Returns the power.
double calibrate_held_out(arma::mat& held_out, const TrialDesign& design, PowerPrior prior);

/// Applies the power to the probabilities and to the model.
void temper(Fit& fit, double power);

}  // namespace semisup
