#include "validation/calibration.hpp"

#include <cmath>

#include "model/blend_model.hpp"

namespace semisup {

double calibration_power(const Trials& trials, PowerPrior prior) {
  // Any label may be wrong, so no single one may cost more than this floor allows.
  constexpr double floor = 0.01;
  const arma::vec deviations = arma::linspace(-4, 4, 81);
  const arma::vec powers = prior.median * arma::exp(prior.log_deviation * deviations);
  arma::vec log_posterior = -arma::square(deviations) / 2;
  for (std::size_t at = 0; at < powers.n_elem && trials.size() > 0; ++at) {
    const arma::mat probabilities = tempered(trials.probabilities, powers[at]);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      log_posterior[at] += std::log(probabilities(trials.classes[i], i) + floor);
    }
  }
  return powers[log_posterior.index_max()];
}

void temper(Fit& fit, double power) {
  fit.probabilities = tempered(fit.probabilities, power);
  fit.model = std::make_shared<BlendModel>(std::vector{fit.model}, arma::vec{1.0}, power);
}

}  // namespace semisup
