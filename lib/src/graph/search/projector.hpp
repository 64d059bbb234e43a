#pragma once

#include <armadillo>

#include "graph/search/distances_simd.hpp"

namespace semisup {

/// The product of one matrix with many blocks of points. The matrix is laid out once, where BLAS
/// would do so for each block. A point's result does not depend on the others in its block.
class Projector {
 public:
  Projector() = default;
  explicit Projector(const arma::fmat& weights)
      : outputs_(weights.n_rows), values_(strips() * strip_width * weights.n_cols) {
    for (std::size_t j = 0; j < weights.n_cols; ++j) {
      for (std::size_t k = 0; k < outputs_; ++k) {
        values_[(k / strip_width * weights.n_cols + j) * strip_width + k % strip_width] =
            weights.at(k, j);
      }
    }
  }

  /// weights · points. Serial.
  arma::fmat operator()(const arma::fmat& points) const {
    arma::fmat products(strips() * strip_width, points.n_cols, arma::fill::none);
    multiply_strips({values_.data(), strips(), points.n_rows}, points.memptr(), points.n_cols,
                    products.memptr());
    products.resize(outputs_, points.n_cols);
    return products;
  }

 private:
  std::size_t strips() const { return (outputs_ + strip_width - 1) / strip_width; }

  std::size_t outputs_ = 0;
  AlignedVector<float> values_;
};

}  // namespace semisup
