#pragma once

#include <cstddef>
#include <span>

// The products of one sparse row with a dense matrix, which is stored by columns and has a column
// for each feature.

namespace semisup {

struct SparseRow {
  /// Of the type of Armadillo's indices.
  const unsigned long long* features;
  const double* values;
  std::size_t size;
};

/// scores += weights · row.
void add_row_scores(const double* weights, SparseRow row, std::span<double> scores);

/// sums += slopes · rowᵀ. Where most slopes are 0, it costs only the others.
void add_outer_product(std::span<const double> slopes, SparseRow row, double* sums);

}  // namespace semisup
