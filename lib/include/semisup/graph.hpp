#pragma once

#include <armadillo>
#include <cstddef>
#include <memory>
#include <semisup/export.hpp>

namespace semisup {

/// An undirected weighted graph with one node for each row. Immutable and cheap to copy.
class SEMISUP_API Graph {
 public:
  /// Takes a symmetric matrix of finite, nonnegative weights. Its diagonal is dropped, and mirror
  /// entries that differ only by rounding are averaged.
  explicit Graph(arma::sp_mat weights);

  std::size_t nodes() const { return weights_->n_cols; }
  const arma::sp_mat& weights() const { return *weights_; }

 private:
  std::shared_ptr<const arma::sp_mat> weights_;
};

}  // namespace semisup
