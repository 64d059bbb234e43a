#pragma once

#include <semisup/problem.hpp>

namespace semisup {

/// The labels' class shares, shrunk toward equal ones by as much as chance explains their
/// differences (James and Stein): a few labels say little about the sizes of the classes.
arma::vec expected_shares(const Labels& labels);

/// The known shares, or else the same from the labels and their weights.
arma::vec expected_shares(const Problem& problem);

}  // namespace semisup
