#pragma once

#include <armadillo>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <semisup/export.hpp>

static_assert(sizeof(arma::uword) == sizeof(std::size_t),
              "semisup is built with Armadillo's default word size");
static_assert(arma::arma_config::mat_prealloc == 16,
              "semisup is built with Armadillo's default ARMA_MAT_PREALLOC");

namespace semisup {

/// The numbers that describe each row of a table, dense or sparse. Immutable and cheap to copy.
///
/// A matrix holds one *column* for each row of the table: it is dimensions() × rows(). NaN marks a
/// missing value, which only a Pipeline accepts. An infinite value throws DataError.
class SEMISUP_API Features {
 public:
  /// No features, for a problem that has only a graph.
  Features();
  Features(arma::mat samples);
  Features(arma::sp_mat samples);

  /// Copies a matrix that is laid out as the table is: rows() × dimensions().
  static Features from_rows(const arma::mat& table);
  static Features from_rows(const arma::sp_mat& table);

  /// Uses a row-major rows × dimensions buffer without copying it. The buffer must stay unchanged
  /// while the result is in use; no model or cache refers to it afterwards.
  static Features view(const double* values, std::size_t rows, std::size_t dimensions);
  /// The same for single precision, which stays single. The results are those that the same values
  /// give in double precision.
  static Features view_floats(const float* values, std::size_t rows, std::size_t dimensions);
  /// The same for half precision, as the bits of IEEE 754 binary16 numbers.
  static Features view_halves(const std::uint16_t* values, std::size_t rows,
                              std::size_t dimensions);

  std::size_t rows() const;
  std::size_t dimensions() const;
  bool is_sparse() const;
  bool has_missing() const;

  /// The matrix itself. Asking for the other kind of storage throws Error. Of features in single or
  /// half precision, dense() makes a copy in double, and keeps it; select() keeps none.
  const arma::mat& dense() const;
  const arma::sp_mat& sparse() const;

  /// A copy of the given rows, in the given order.
  Features select(const arma::uvec& rows) const;

 private:
  friend struct FeatureStorage;
  std::shared_ptr<const struct FeatureStorage> storage_;
};

}  // namespace semisup
