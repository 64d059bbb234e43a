#pragma once

#include <cstddef>

namespace semisup {

/// distances[i] = Σ_j |points[j · count + i] − query[j]|, for `count` points of `size` coordinates.
void manhattan_distances(const double* points, std::size_t count, const double* query,
                         std::size_t size, double* distances);

}  // namespace semisup
