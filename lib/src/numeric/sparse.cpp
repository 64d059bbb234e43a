#include "numeric/sparse.hpp"

namespace semisup {

CompressedRows sparse_rows(const arma::sp_mat& matrix) {
  matrix.sync();
  return {{matrix.col_ptrs, matrix.col_ptrs + matrix.n_cols + 1},
          {matrix.row_indices, matrix.row_indices + matrix.n_nonzero},
          {matrix.values, matrix.values + matrix.n_nonzero}};
}

arma::mat times(const arma::mat& values, const CompressedRows& matrix, Block block) {
  arma::mat product(values.n_rows, block.size());
  blend_product(matrix, {}, values.n_rows, values.memptr(), product.memptr(), block.begin,
                block.end);
  return product;
}

void blend_into(arma::mat& y, const CompressedRows& matrix, Blend blend, const arma::mat& x,
                const Context& context) {
  parallel_for(context, node_blocks(matrix), [&](Block block) {
    blend_product(matrix, blend, y.n_rows, x.memptr(), y.colptr(block.begin), block.begin,
                  block.end);
  });
}

}  // namespace semisup
