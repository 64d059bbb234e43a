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

/// An inverse temperature that was found without trials, and is worth this many. Few trials are
/// noisy, and come from fits that lack much of the labels, so it has the share
/// worth² / (worth² + trials²) in the logarithm of the result.
struct TemperatureGuess {
  double inverse_temperature = 1;
  double worth = 0;
};

struct Calibration {
  /// The most probable inverse temperature for tempered(), given the trials.
  double inverse_temperature;
  /// The trials' probabilities, each tempered by the inverse temperature that the other units'
  /// trials give.
  arma::mat probabilities;
};

/// Temperature scaling.
Calibration cross_calibration(const Trials& trials, TemperaturePrior prior,
                              TemperatureGuess guess = {});

/// The same in place, on answers that are laid out as Fit::held_out. Returns the inverse
/// temperature.
double calibrate_held_out(arma::mat& held_out, const TrialDesign& design, TemperaturePrior prior,
                          TemperatureGuess guess = {});

/// The inverse temperature at which the columns' highest probabilities have the mean `confidence`,
/// or come nearest to it. The weights sum to 1.
double inverse_temperature_for(double confidence, const arma::mat& probabilities,
                               const arma::vec& weights);

/// Applies the inverse temperature to the probabilities and to the model.
void temper(Fit& fit, double inverse_temperature);

}  // namespace semisup
