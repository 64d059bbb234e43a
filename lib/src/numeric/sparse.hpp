#pragma once

#include <armadillo>

#include "core/parallel.hpp"
#include "numeric/sparse_simd.hpp"

namespace semisup {

/// Takes a symmetric matrix.
CompressedRows sparse_rows(const arma::sp_mat& matrix);

/// Calls visit(column, value) for each stored entry in a row.
template <class Visit>
void for_each_entry(const CompressedRows& matrix, std::size_t row, const Visit& visit) {
  for (std::size_t at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
    visit(matrix.columns[at], matrix.values[at]);
  }
}

/// The pieces in which threads share a pass over the matrix.
inline Blocks node_blocks(const CompressedRows& matrix) { return {matrix.size(), 2048}; }

/// A block of the columns of X S, for X of any height with one column for each node. Serial.
arma::mat times(const arma::mat& values, const CompressedRows& matrix, Block block);

/// blend_product() over all the matrix's rows, each of which has a column of `y`.
void blend_into(arma::mat& y, const CompressedRows& matrix, Blend blend, const arma::mat& x,
                const Context& context);

}  // namespace semisup
