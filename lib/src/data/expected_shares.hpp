#pragma once

#include <semisup/problem.hpp>

namespace semisup {

/// The labels' class shares, shrunk toward equal ones by as much as chance explains their
/// differences (James and Stein): a few labels say little about the sizes of the classes.
arma::vec expected_shares(const Labels& labels);

/// The same from the weight of each class's labels.
arma::vec drawn_toward_equal(const arma::vec& counts);

/// The known shares, or else the same from the labels and their weights.
arma::vec expected_shares(const Problem& problem);

}  // namespace semisup
