#include "validation/calibration.hpp"

#include <cmath>

#include "model/blend_model.hpp"
#include "numeric/softmax.hpp"

namespace semisup {

double calibration_power(const Trials& trials, PowerPrior prior) {
  if (trials.size() == 0) return prior.median;
  // Any label may be wrong, so no single one may cost more than this floor allows.
  constexpr double floor = 0.01;
  const arma::mat logs = arma::log(trials.probabilities + 1e-30);
  const auto power_at = [&](double z) { return prior.median * std::exp(prior.log_deviation * z); };
  const auto log_posterior = [&](double z) {
    const arma::mat probabilities = softmax(power_at(z) * logs);
    double sum = -z * z / 2;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      sum += trials.weights[i] * std::log(probabilities(trials.classes[i], i) + floor);
    }
    return sum;
  };
  // The best whole number of deviations up to 4, then ever finer steps to either side.
  double best = 0;
  double highest = log_posterior(0);
  const auto consider = [&](double z) {
    if (const double value = log_posterior(z); value > highest)
      std::tie(best, highest) = std::pair(z, value);
  };
  for (const double z : {-4, -3, -2, -1, 1, 2, 3, 4}) consider(z);
  for (const double step : {0.5, 0.25, 0.125}) {
    for (const double z : {best - step, best + step}) consider(z);
  }
  return power_at(best);
}

void temper(Fit& fit, double power) {
  fit.probabilities = tempered(fit.probabilities, power);
  fit.model = std::make_shared<BlendModel>(std::vector{fit.model}, arma::vec{1.0}, power);
}

}  // namespace semisup
