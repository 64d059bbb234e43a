#pragma once

#include <semisup/votes.hpp>

namespace semisup {

/// 1 for each source that only ever votes for one class, as a rule does.
arma::uvec is_rule(const Votes& votes);

/// How much each source counts: 1 if its errors are its own, and 1 / m for each of m copies.
arma::vec independent_shares(const Votes& votes);

}  // namespace semisup
