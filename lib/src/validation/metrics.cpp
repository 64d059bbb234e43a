#include "validation/metrics.hpp"

namespace semisup {

arma::uvec answers(const arma::mat& probabilities, const arma::uvec& unreached) {
  arma::uvec answered = arma::index_max(probabilities, 0).t();
  for (const std::size_t row : unreached) answered(row) = probabilities.n_rows;
  return answered;
}

arma::umat confusion_matrix(const arma::uvec& answered, const arma::uvec& truth,
                            std::size_t classes) {
  arma::umat counts(classes, classes + 1);
  for (std::size_t i = 0; i < truth.n_elem; ++i) ++counts(truth[i], answered[i]);
  return counts;
}

}  // namespace semisup
