#pragma once

#include <armadillo>

namespace semisup {

/// Each row's most probable class. An unreached row has no answer, and gets the number of classes.
arma::uvec answers(const arma::mat& probabilities, const arma::uvec& unreached = {});

/// Counts by true class (down) and answer (across); the last column is for no answer.
arma::umat confusion_matrix(const arma::uvec& answered, const arma::uvec& truth,
                            std::size_t classes);

}  // namespace semisup
