#pragma once

#include <armadillo>

namespace semisup {

/// The classes' shares among rows whose `probabilities` assume the shares `assumed`, by the EM of
/// Saerens, Latinne and Decaestecker (2002). Each step goes `pull` of the way back to `assumed`.
arma::vec shifted_shares(const arma::mat& probabilities, const arma::vec& weights,
                         const arma::vec& assumed, double pull);

}  // namespace semisup
