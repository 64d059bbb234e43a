#include "validation/label_shift.hpp"

namespace semisup {

arma::vec shifted_shares(const arma::mat& probabilities, const arma::vec& weights,
                         const arma::vec& assumed, double pull) {
  constexpr int steps = 30;
  const arma::vec parts = arma::normalise(weights, 1);
  arma::vec shares = assumed;
  for (int step = 0; step < steps; ++step) {
    const arma::vec factors = shares / assumed;
    const arma::vec mean = factors % (probabilities * (parts / (probabilities.t() * factors)));
    shares = (1 - pull) * mean + pull * assumed;
  }
  return shares;
}

}  // namespace semisup
