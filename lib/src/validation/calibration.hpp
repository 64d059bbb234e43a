#pragma once

#include "validation/held_out.hpp"

namespace semisup {

/// What is expected of a calibration's power before any trial: log power is normal.
struct PowerPrior {
  double median;
  double log_deviation;
};

/// The most probable power for tempered(), given the trials.
double calibration_power(const Trials& trials, PowerPrior prior);

/// Applies the power to the probabilities and to the model.
void temper(Fit& fit, double power);

}  // namespace semisup
