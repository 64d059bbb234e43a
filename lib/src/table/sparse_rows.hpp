#pragma once

#include <armadillo>
#include <vector>

namespace semisup {

/// A sparse matrix that grows by a row of the data, which is a column, at a time.
struct SparseRows {
  std::vector<arma::uword> indices{};
  std::vector<double> values{};
  std::vector<arma::uword> starts{0};

  /// The indices must rise within a row.
  void add(arma::uword index, double value) {
    if (value == 0) return;
    indices.push_back(index);
    values.push_back(value);
  }
  void end_row() { starts.push_back(indices.size()); }
  std::size_t rows() const { return starts.size() - 1; }

  arma::sp_mat matrix(std::size_t dimensions) {
    const auto borrow = []<class Value>(std::vector<Value>& items) {
      return arma::Col<Value>(items.data(), items.size(), false, true);
    };
    return {borrow(indices), borrow(starts), borrow(values), dimensions, rows()};
  }
};

}  // namespace semisup
