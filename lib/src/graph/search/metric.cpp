#include "graph/search/metric.hpp"

#include <cmath>

#include "data/feature_storage.hpp"
#include "graph/search/distances_simd.hpp"

namespace semisup {
namespace {

/// A row of zeros has no direction. Left at the origin it would be nearer to most rows than they
/// are to each other, so it gets a further dimension, at right angles to them all.
template <class Matrix>
Features on_unit_sphere(const Matrix& samples) {
  const arma::mat lengths(arma::sum(arma::abs(samples), 0));
  const Matrix is_zero(arma::conv_to<arma::mat>::from(lengths == 0));
  return Matrix(arma::join_cols(Matrix(arma::normalise(samples)), is_zero));
}

double sparse_squared_distance(const arma::sp_mat& a, std::size_t i, const arma::sp_mat& b,
                               std::size_t j) {
  double sum = 0;
  std::size_t p = a.col_ptrs[i];
  std::size_t q = b.col_ptrs[j];
  while (p < a.col_ptrs[i + 1] || q < b.col_ptrs[j + 1]) {
    const std::size_t in_a = p < a.col_ptrs[i + 1] ? a.row_indices[p] : a.n_rows;
    const std::size_t in_b = q < b.col_ptrs[j + 1] ? b.row_indices[q] : b.n_rows;
    const double x = in_a <= in_b ? a.values[p++] : 0;
    const double y = in_b <= in_a ? b.values[q++] : 0;
    sum += (x - y) * (x - y);
  }
  return sum;
}

}  // namespace

bool mostly_zeros(const Features& features) {
  return features.is_sparse() &&
         features.sparse().n_nonzero < 0.1 * features.rows() * features.dimensions();
}

Features metric_points(const Features& features, Metric metric, bool sparse) {
  Features stored = features.is_sparse() == sparse ? features
                    : sparse                       ? Features(arma::sp_mat(features.dense()))
                                                   : Features(to_dense(features));
  if (metric != Metric::cosine) return stored;
  return sparse ? on_unit_sphere(stored.sparse()) : on_unit_sphere(stored.dense());
}

void prefetch_row(const Features& features, std::size_t row) {
  if (features.is_sparse()) return;
  const arma::mat& samples = features.dense();
  for (std::size_t j = 0; j < std::min<std::size_t>(samples.n_rows, 1024); j += 8) {
    __builtin_prefetch(samples.colptr(row) + j, 0, 2);
  }
}

double row_distance(const Features& a, std::size_t i, const Features& b, std::size_t j) {
  if (a.is_sparse()) return std::sqrt(sparse_squared_distance(a.sparse(), i, b.sparse(), j));
  return std::sqrt(squared_distance(a.dense().colptr(i), b.dense().colptr(j), a.dimensions()));
}

}  // namespace semisup
