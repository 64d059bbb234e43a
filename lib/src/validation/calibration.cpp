#include "validation/calibration.hpp"

#include <cmath>

#include "model/tempered_model.hpp"
#include "numeric/softmax.hpp"

namespace semisup {

Calibration cross_calibration(const Trials& trials, TemperaturePrior prior,
                              TemperatureGuess guess) {
  if (trials.size() == 0)
    return {guess.worth > 0 ? guess.inverse_temperature : prior.median, trials.probabilities};
  // Any label may be wrong, which bounds what one can cost. Wrong labels are taken to name each
  // class as often as the answers do, or a rare class would pass for noise.
  constexpr double wrong_share = 0.02;
  const arma::vec floors = wrong_share * arma::mean(trials.probabilities, 1) + 1e-9;
  const arma::vec deviations = arma::linspace(-4, 4, 13);
  const arma::mat logs = arma::log(trials.probabilities + 1e-30);
  const auto value_at = [&](double z) { return prior.median * std::exp(prior.log_deviation * z); };
  arma::mat likelihoods(deviations.n_elem, trials.size());
  for (std::size_t at = 0; at < deviations.n_elem; ++at) {
    const arma::mat probabilities = softmax(value_at(deviations[at]) * logs);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const std::size_t label = trials.classes[i];
      likelihoods(at, i) = std::log(probabilities(label, i) + floors[label]);
    }
  }
  // The top of the parabola through the highest point and its neighbors.
  const auto most_probable = [&](const arma::vec& log_likelihood) {
    const arma::vec curve = log_likelihood - arma::square(deviations) / 2;
    const std::size_t top = curve.index_max();
    if (top == 0 || top + 1 == curve.n_elem) return value_at(deviations[top]);
    const double left = curve[top] - curve[top - 1];
    const double right = curve[top] - curve[top + 1];
    const double step = deviations[1] - deviations[0];
    return value_at(deviations[top] + step * (left - right) / (2 * (left + right)));
  };
  const double trust = 1 / (1 + std::pow(guess.worth / arma::accu(trials.weights), 2));
  const auto estimate = [&](const arma::vec& log_likelihood) {
    return std::pow(most_probable(log_likelihood), trust) *
           std::pow(guess.inverse_temperature, 1 - trust);
  };
  const arma::mat others = trials.sums_without_own_unit(likelihoods);
  arma::rowvec own(trials.size());
  for (std::size_t i = 0; i < trials.size(); ++i) own[i] = estimate(others.col(i));
  return {estimate(likelihoods * trials.weights), softmax(logs.each_row() % own)};
}

double calibrate_held_out(arma::mat& held_out, const TrialDesign& design, TemperaturePrior prior,
                          TemperatureGuess guess) {
  const Calibration calibration = cross_calibration(design.trials(held_out), prior, guess);
  held_out.cols(tried_places(held_out)) = calibration.probabilities;
  return calibration.inverse_temperature;
}

double inverse_temperature_for(double confidence, const arma::mat& probabilities,
                               const arma::vec& weights) {
  const arma::mat logs = arma::log(probabilities + 1e-30);
  // Bisection of its logarithm, with which the confidence rises.
  double low = -6;
  double high = 2.5;
  while (high - low > 1e-3) {
    const double middle = (low + high) / 2;
    const double mean = arma::dot(arma::max(softmax(std::exp(middle) * logs), 0), weights);
    (mean < confidence ? low : high) = middle;
  }
  return std::exp((low + high) / 2);
}

void temper(Fit& fit, double inverse_temperature) {
  fit.probabilities = tempered(fit.probabilities, inverse_temperature);
  fit.model = std::make_shared<TemperedModel>(fit.model, inverse_temperature);
}

}  // namespace semisup
