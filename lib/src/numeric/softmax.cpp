#include "numeric/softmax.hpp"

#include <cmath>

#include "numeric/exp_simd.hpp"

namespace semisup {

arma::rowvec softmax_in_place(arma::mat& scores) {
  const std::size_t classes = scores.n_rows;
  arma::rowvec log_sums(scores.n_cols, arma::fill::none);
  for (std::size_t i = 0; i < scores.n_cols; ++i) {
    double* own = scores.colptr(i);
    double largest = own[0];
#ifndef __clang__  // which cannot vectorize this loop, and warns if asked to
#pragma omp simd reduction(max : largest)
#endif
    for (std::size_t k = 0; k < classes; ++k) largest = own[k] > largest ? own[k] : largest;
#pragma omp simd
    for (std::size_t k = 0; k < classes; ++k) own[k] -= largest;
    log_sums[i] = largest;
  }
  exp_in_place({scores.memptr(), scores.n_elem});
  for (std::size_t i = 0; i < scores.n_cols; ++i) {
    double* own = scores.colptr(i);
    const double sum = arma::accu(scores.col(i));
    const double inverse = 1 / sum;
#pragma omp simd
    for (std::size_t k = 0; k < classes; ++k) own[k] *= inverse;
    log_sums[i] += std::log(sum);
  }
  return log_sums;
}

}  // namespace semisup
