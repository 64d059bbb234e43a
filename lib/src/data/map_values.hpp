#pragma once

#include <semisup/features.hpp>

#include "core/parallel.hpp"
#include "data/feature_storage.hpp"

namespace semisup {

/// Replaces each value x of feature j by map(j, x). Sparse features keep their zeros.
template <class Map>
Features map_values(const Features& features, const Context& context, const Map& map) {
  if (features.is_sparse()) {
    const arma::sp_mat& from = features.sparse();
    arma::vec values(from.n_nonzero);
    for (std::size_t at = 0; at < values.n_elem; ++at) {
      values[at] = map(from.row_indices[at], from.values[at]);
    }
    return arma::sp_mat(arma::uvec(from.row_indices, from.n_nonzero),
                        arma::uvec(from.col_ptrs, from.n_cols + 1), values, from.n_rows,
                        from.n_cols);
  }
  arma::mat to(features.dimensions(), features.rows(), arma::fill::none);
  parallel_for(context, Blocks{to.n_cols, 1024}, [&](Block block) {
    const arma::mat from = dense_rows(features, block);
    for (std::size_t i = 0; i < from.n_cols; ++i) {
      for (std::size_t j = 0; j < from.n_rows; ++j)
        to.at(j, block.begin + i) = map(j, from.at(j, i));
    }
  });
  return to;
}

}  // namespace semisup
