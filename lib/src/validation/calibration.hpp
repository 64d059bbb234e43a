#pragma once

#include <semisup/learner.hpp>

#include "validation/trials.hpp"

namespace semisup {

/// What is expected of the inverse temperature before any trial: its logarithm is normal.
struct TemperaturePrior {
  double median;
  double log_deviation;
};

/// For a method of which nothing is known.
inline constexpr TemperaturePrior loose_temperature_prior{.median = 1, .log_deviation = 1.25};

struct Calibration {
  /// The most probable inverse temperature for tempered(), given the trials.
  double inverse_temperature;
  /// The trials' probabilities, each tempered by the inverse temperature that the other units'
  /// trials give.
  arma::mat probabilities;
};

/// Temperature scaling.
Calibration cross_calibration(const Trials& trials, TemperaturePrior prior);

/// The same in place, on answers that are laid out as Fit::held_out. Returns the inverse
/// temperature.
double calibrate_held_out(arma::mat& held_out, const TrialDesign& design, TemperaturePrior prior);

/// Applies the inverse temperature to the probabilities and to the model.
void temper(Fit& fit, double inverse_temperature);

}  // namespace semisup
