#include "data/products.hpp"

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/remark.hpp"
#include "data/feature_storage.hpp"
#include "numeric/posterior_sums_simd.hpp"
#include "numeric/sparse_products_simd.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// Blocks of about half a megabyte, which stay in a core's own cache while BLAS packs them.
Blocks row_blocks(const Features& features) {
  return {features.rows(), std::max<std::size_t>(256, 65536 / (features.dimensions() + 1))};
}

SparseRow sparse_row(const arma::sp_mat& samples, std::size_t row) {
  const std::size_t first = samples.col_ptrs[row];
  return {samples.row_indices + first, samples.values + first, samples.col_ptrs[row + 1] - first};
}

template <class Matrix>
arma::mat distances_from_products(const Matrix& a, const Matrix& b) {
  arma::mat distances(a.t() * b);
  distances *= -2;
  distances.each_col() += arma::mat(arma::sum(arma::square(a), 0)).t();
  distances.each_row() += arma::mat(arma::sum(arma::square(b), 0));
  return arma::clamp(distances, 0, arma::datum::inf);
}

}  // namespace

arma::mat project(const arma::mat& weights, const Features& features, const Context& context) {
  arma::mat scores(weights.n_rows, features.rows());
  parallel_for(context, row_blocks(features), [&](Block block) {
    if (!features.is_sparse()) {
      columns_of(scores, block) = weights * dense_rows(features, block);
      return;
    }
    for (std::size_t i = block.begin; i < block.end; ++i) {
      add_row_scores(weights.memptr(), sparse_row(features.sparse(), i),
                     {scores.colptr(i), scores.n_rows});
    }
  });
  return scores;
}

arma::mat weighted_sums(const arma::mat& weights, const Features& features,
                        const Context& context) {
  const arma::mat zero(weights.n_rows, features.dimensions());
  if (!features.is_sparse()) {
    return parallel_sum(context, row_blocks(features), zero, [&](Block block, arma::mat& sums) {
      sums += columns_of(weights, block) * dense_rows(features, block).t();
    });
  }
  // A partial sum is as large as the result, so each must cover enough entries to be worth it.
  const std::size_t partials = features.sparse().n_nonzero / (8 * features.dimensions() + 8192) + 1;
  const Blocks blocks{features.rows(), features.rows() / partials + 1};
  return parallel_sum(context, blocks, zero, [&](Block block, arma::mat& sums) {
    for (std::size_t i = block.begin; i < block.end; ++i) {
      add_outer_product({weights.colptr(i), weights.n_rows}, sparse_row(features.sparse(), i),
                        sums.memptr());
    }
  });
}

arma::mat scatter(const Features& features, const arma::vec& center, const Context& context,
                  const arma::vec& weights) {
  const std::size_t d = features.dimensions();
  const Context fewer =
      within_memory(context, 16.0 * d * d, 16.0 * d * d, "the features' covariance matrix",
                    "reduce them first, with " + option("represent", "pca"));
  return parallel_sum(
      fewer, Blocks{features.rows(), 1024}, arma::mat(d, d), [&](Block block, arma::mat& sum) {
        const Features rows = row_range(features, block.begin, block.end);
        if (!rows.is_sparse() && weights.empty() && d <= widest_narrow_scatter) {
          return add_narrow_scatter(rows.dense().memptr(), block.size(), {center.memptr(), d},
                                    sum.memptr());
        }
        arma::mat centered = to_dense(rows);
        centered.each_col() -= center;
        if (!weights.empty()) {
          centered.each_row() %= arma::sqrt(weights.subvec(block.begin, block.last())).t();
        }
        sum += centered * centered.t();
      });
}

arma::mat squared_distances(const Features& a, const Features& b) {
  if (a.is_sparse() && b.is_sparse()) return distances_from_products(a.sparse(), b.sparse());
  // ‖a‖² − 2 a·b + ‖b‖² cancels badly far from the origin, so move the origin to the data.
  arma::mat from = to_dense(a);
  arma::mat to = to_dense(b);
  const arma::vec center = arma::mean(from, 1);
  from.each_col() -= center;
  to.each_col() -= center;
  return distances_from_products(from, to);
}

Features row_range(const Features& features, std::size_t begin, std::size_t end) {
  if (features.is_sparse()) return features.select(sequence(end - begin) + begin);
  if (!features.has_missing()) return FeatureStorage::complete_rows(features, {begin, end});
  if (is_narrow(features)) return dense_rows(features, {begin, end});
  return Features::view(features.dense().memptr() + begin * features.dimensions(), end - begin,
                        features.dimensions());
}

}  // namespace semisup
