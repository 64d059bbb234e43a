#pragma once

#include <cstddef>
#include <span>

namespace semisup {

/// Arrays with one number for each of `dimensions` columns. Sums are of x − origin.
struct ColumnTotals {
  std::size_t dimensions;
  const double* origin;
  double *count, *sum, *squares, *min, *max;
};

/// Adds the values that are not NaN, of rows that lie side by side. `weights` may be null.
void add_column_sums(std::span<const double> rows, const double* weights, ColumnTotals totals);

}  // namespace semisup
