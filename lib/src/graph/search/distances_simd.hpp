#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "graph/search/shortlist.hpp"

namespace semisup {

/// A load that straddles two cache lines takes twice as long.
template <class Number>
using AlignedVector = std::vector<Number, boost::alignment::aligned_allocator<Number, 64>>;

inline constexpr std::size_t panel_width = 32;

/// Points laid out for the scan. A panel holds `panel_width` of them: their first coordinates,
/// then their second ones, and so on, and at last their squared lengths (infinite for padding).
struct Panels {
  const float* values;
  std::size_t dimensions;
  /// The row that each point stands for.
  std::span<const std::uint32_t> rows;
  /// The coordinates are relative to this point.
  const float* origin;
};

struct Query {
  const float* point;
  Shortlist* list;
};

/// Offers each query's list the points within its bound. This is a matrix product whose results
/// are compared while still in registers; those of a query do not depend on the other queries.
void scan_panels(const Panels& panels, std::span<const Query> queries);

inline constexpr std::size_t strip_width = 32;

/// A matrix cut into strips of `strip_width` rows, each of which is stored column by column.
struct Strips {
  const float* values;
  std::size_t count;
  std::size_t columns;
};

/// Writes the matrix's product with each of the points.
void multiply_strips(const Strips& strips, const float* points, std::size_t count, float* products);

/// No coordinate is greater, so that sums of squares stay finite.
inline constexpr float largest_coordinate = 1e14;

/// Writes (point − center) · scale, and returns its squared length.
float center_point(const double* point, const double* center, std::size_t dimensions, double scale,
                   float* moved);

/// Writes 128 + point · scale, rounded and cut off at 1 and 255. Returns the squared length of that
/// point without the 128, and of what was cut off. `bytes` has room up to a multiple of 16.
std::pair<float, float> round_to_bytes(const float* point, std::size_t dimensions, float scale,
                                       std::uint8_t* bytes);

/// sums += factor · values.
void add_multiple(double factor, const double* values, std::span<double> sums);

/// Offers the list each row whose (distances[row] + shift) · scale is within its bound.
void offer_distances(std::span<const double> distances, double shift, double scale,
                     Shortlist& list);

double squared_distance(const double* a, const double* b, std::size_t dimensions);

}  // namespace semisup
