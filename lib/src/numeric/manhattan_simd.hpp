#pragma once

#include <cstddef>

namespace semisup {

/// distances[q · count + i] = Σ_j |points[j · count + i] − queries[q · size + j]|, for `count`
/// points of `size` coordinates.
void manhattan_distances(const double* points, std::size_t count, const double* queries,
                         std::size_t query_count, std::size_t size, double* distances);

}  // namespace semisup
