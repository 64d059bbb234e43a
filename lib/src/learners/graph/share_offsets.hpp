#pragma once

#include <armadillo>

namespace semisup {

/// Moves an offset for each class until the nodes at which score + offset is greatest for it have
/// its share of the masses, and returns each node's class. No other assignment with those class
/// sizes has a greater total score (Jacobs, Merkurjev and Esedoḡlu 2018). A score of −∞ bars a
/// class from a node. Tied nodes are not split, so they may leave a share unmet.
arma::uvec assign_by_shares(const arma::mat& scores, const arma::vec& masses,
                            const arma::vec& shares, arma::vec& offsets);

}  // namespace semisup
