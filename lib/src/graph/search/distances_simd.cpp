#include "graph/search/distances_simd.hpp"

#include <array>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/search/distances_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, panel_width / 2> floats;
constexpr std::size_t float_lanes = hn::MaxLanes(floats);
/// Two vectors of sums for each query fill the registers.
constexpr std::size_t queries_at_once = float_lanes == 16 ? 8 : 6;
using Floats = hn::Vec<decltype(floats)>;

/// Writes −2 (point − origin), and returns ‖point − origin‖².
float shift_query(const float* point, const Panels& panels, float* shifted) {
  Floats squares = hn::Zero(floats);
  std::size_t j = 0;
  for (; j + float_lanes <= panels.dimensions; j += float_lanes) {
    const Floats x = hn::Sub(hn::LoadU(floats, point + j), hn::LoadU(floats, panels.origin + j));
    hn::StoreU(hn::Mul(x, hn::Set(floats, -2)), floats, shifted + j);
    squares = hn::MulAdd(x, x, squares);
  }
  float length = hn::GetLane(hn::SumOfLanes(floats, squares));
  for (; j < panels.dimensions; ++j) {
    const float x = point[j] - panels.origin[j];
    shifted[j] = -2 * x;
    length += x * x;
  }
  return length;
}

HWY_INLINE void offer_near(Floats distances, const std::uint32_t* rows, Shortlist& list) {
  const auto near = hn::Le(distances, hn::Set(floats, list.bound()));
  if (HWY_LIKELY(hn::AllFalse(floats, near))) return;
  std::array<float, float_lanes> values;
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreU(distances, floats, values.data());
  hn::StoreMaskBits(floats, near, bytes.data());
  for (unsigned bits = bytes[0] | bytes[1] << 8; bits != 0; bits &= bits - 1) {
    const int lane = std::countr_zero(bits);
    if (values[lane] <= list.bound()) list.offer(values[lane], rows[lane]);
  }
}

template <std::size_t count>
void scan_together(const Panels& panels, std::span<const Query> queries, float* shifted) {
  const std::size_t d = panels.dimensions;
  std::array<float, count> lengths{};
  for (std::size_t q = 0; q < queries.size(); ++q) {
    lengths[q] = shift_query(queries[q].point, panels, shifted + q * d);
  }
  for (std::size_t first = 0; first < panels.rows.size(); first += 2 * float_lanes) {
    const float* column = panels.values + first / panel_width * panel_width * (d + 1);
    column += first % panel_width;
    Floats low[count];
    Floats high[count];
    for (std::size_t q = 0; q < count; ++q) {
      low[q] = hn::Add(hn::LoadU(floats, column + d * panel_width), hn::Set(floats, lengths[q]));
      high[q] = hn::Add(hn::LoadU(floats, column + d * panel_width + float_lanes),
                        hn::Set(floats, lengths[q]));
    }
    for (std::size_t j = 0; j < d; ++j, column += panel_width) {
      const Floats a = hn::LoadU(floats, column);
      const Floats b = hn::LoadU(floats, column + float_lanes);
      for (std::size_t q = 0; q < count; ++q) {
        const Floats x = hn::Set(floats, shifted[q * d + j]);
        low[q] = hn::MulAdd(x, a, low[q]);
        high[q] = hn::MulAdd(x, b, high[q]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t q = 0; q < count; ++q) {
      if (q >= queries.size()) break;
      offer_near(low[q], panels.rows.data() + first, *queries[q].list);
      offer_near(high[q], panels.rows.data() + first + float_lanes, *queries[q].list);
    }
  }
}

void scan_all(const Panels& panels, std::span<const Query> queries) {
  std::vector<float> shifted(queries_at_once * panels.dimensions);
  for (std::size_t at = 0; at < queries.size(); at += queries_at_once) {
    const auto some = queries.subspan(at, std::min(queries_at_once, queries.size() - at));
    if (some.size() > queries_at_once / 2) {
      scan_together<queries_at_once>(panels, some, shifted.data());
    } else {
      scan_together<queries_at_once / 2>(panels, some, shifted.data());
    }
  }
}

void multiply_all(const Strips& strips, const float* points, std::size_t count, float* products) {
  constexpr hn::CappedTag<float, strip_width / 2> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr std::size_t together = lanes == 16 ? 8 : 6;
  const std::size_t d = strips.columns;
  const std::size_t outputs = strips.count * strip_width;
  for (std::size_t first = 0; first < count; first += together) {
    // The last group repeats its last point.
    const auto number = [&](std::size_t i) { return std::min(first + i, count - 1); };
    for (std::size_t k = 0; k < outputs; k += 2 * lanes) {
      const float* column = strips.values + k / strip_width * strip_width * d + k % strip_width;
      hn::Vec<decltype(tag)> low[together];
      hn::Vec<decltype(tag)> high[together];
      for (std::size_t i = 0; i < together; ++i) low[i] = high[i] = hn::Zero(tag);
      for (std::size_t j = 0; j < d; ++j, column += strip_width) {
        const auto a = hn::LoadU(tag, column);
        const auto b = hn::LoadU(tag, column + lanes);
        for (std::size_t i = 0; i < together; ++i) {
          const auto x = hn::Set(tag, points[number(i) * d + j]);
          low[i] = hn::MulAdd(x, a, low[i]);
          high[i] = hn::MulAdd(x, b, high[i]);
        }
      }
      for (std::size_t i = 0; i < together; ++i) {
        hn::StoreU(low[i], tag, products + number(i) * outputs + k);
        hn::StoreU(high[i], tag, products + number(i) * outputs + k + lanes);
      }
    }
  }
}

float center_one(const double* point, const double* center, std::size_t dimensions, double scale,
                 float* moved) {
  constexpr hn::ScalableTag<double> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr double largest = largest_coordinate;
  auto squares = hn::Zero(tag);
  std::size_t j = 0;
  for (; j + lanes <= dimensions; j += lanes) {
    const auto x = hn::Clamp(hn::Mul(hn::Sub(hn::LoadU(tag, point + j), hn::LoadU(tag, center + j)),
                                     hn::Set(tag, scale)),
                             hn::Set(tag, -largest), hn::Set(tag, largest));
    constexpr hn::Rebind<float, decltype(tag)> narrow;
    hn::StoreU(hn::DemoteTo(narrow, x), narrow, moved + j);
    squares = hn::MulAdd(x, x, squares);
  }
  double length = hn::GetLane(hn::SumOfLanes(tag, squares));
  for (; j < dimensions; ++j) {
    const double x = std::clamp((point[j] - center[j]) * scale, -largest, largest);
    moved[j] = static_cast<float>(x);
    length += x * x;
  }
  return static_cast<float>(length);
}

std::pair<float, float> round_one(const float* point, std::size_t dimensions, float scale,
                                  std::uint8_t* bytes) {
  constexpr hn::Rebind<std::uint8_t, decltype(floats)> narrow;
  Floats squares = hn::Zero(floats);
  Floats beyond = hn::Zero(floats);
  for (std::size_t j = 0; j < dimensions; j += float_lanes) {
    std::array<float, float_lanes> tail{};
    const bool whole = j + float_lanes <= dimensions;
    if (!whole) std::copy(point + j, point + dimensions, tail.data());
    const Floats x =
        hn::Mul(hn::LoadU(floats, whole ? point + j : tail.data()), hn::Set(floats, scale));
    const Floats cut = hn::Clamp(x, hn::Set(floats, -127), hn::Set(floats, 127));
    const Floats rounded = hn::Round(cut);
    squares = hn::MulAdd(rounded, rounded, squares);
    beyond = hn::MulAdd(hn::Sub(x, cut), hn::Sub(x, cut), beyond);
    hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(hn::Add(rounded, hn::Set(floats, 128)))), narrow,
               bytes + j);
  }
  return {hn::GetLane(hn::SumOfLanes(floats, squares)),
          hn::GetLane(hn::SumOfLanes(floats, beyond))};
}

void add_one_multiple(double factor, const double* values, std::span<double> sums) {
#pragma omp simd
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += factor * values[i];
}

void offer_each(std::span<const double> distances, double shift, double scale, Shortlist& list) {
  constexpr hn::ScalableTag<double> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  for (std::size_t first = 0; first < distances.size(); first += lanes) {
    const std::size_t end = std::min(first + lanes, distances.size());
    if (end == first + lanes) {
      const auto exact = hn::Mul(hn::Add(hn::LoadU(tag, &distances[first]), hn::Set(tag, shift)),
                                 hn::Set(tag, scale));
      // A little more than the bound may be rounded down to it.
      const double bound = list.bound() < 1e36F ? 1.000001 * list.bound() : HUGE_VAL;
      if (hn::AllTrue(tag, hn::Gt(exact, hn::Set(tag, bound)))) continue;
    }
    for (std::uint32_t row = first; row < end; ++row) {
      const auto single = static_cast<float>(std::min((distances[row] + shift) * scale, 1e36));
      if (single <= list.bound()) list.offer(single, row);
    }
  }
}

double sum_of_squared_differences(const double* a, const double* b, std::size_t size) {
  constexpr hn::ScalableTag<double> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  auto even = hn::Zero(tag);
  auto odd = hn::Zero(tag);
  std::size_t j = 0;
  for (; j + 2 * lanes <= size; j += 2 * lanes) {
    const auto x = hn::Sub(hn::LoadU(tag, a + j), hn::LoadU(tag, b + j));
    const auto y = hn::Sub(hn::LoadU(tag, a + j + lanes), hn::LoadU(tag, b + j + lanes));
    even = hn::MulAdd(x, x, even);
    odd = hn::MulAdd(y, y, odd);
  }
  double sum = hn::GetLane(hn::SumOfLanes(tag, hn::Add(even, odd)));
  for (; j < size; ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(scan_all);
HWY_EXPORT(multiply_all);
HWY_EXPORT(center_one);
HWY_EXPORT(round_one);
HWY_EXPORT(add_one_multiple);
HWY_EXPORT(offer_each);
HWY_EXPORT(sum_of_squared_differences);

void scan_panels(const Panels& panels, std::span<const Query> queries) {
  HWY_DYNAMIC_DISPATCH(scan_all)(panels, queries);
}

void multiply_strips(const Strips& strips, const float* points, std::size_t count,
                     float* products) {
  HWY_DYNAMIC_DISPATCH(multiply_all)(strips, points, count, products);
}

float center_point(const double* point, const double* center, std::size_t dimensions, double scale,
                   float* moved) {
  return HWY_DYNAMIC_DISPATCH(center_one)(point, center, dimensions, scale, moved);
}

std::pair<float, float> round_to_bytes(const float* point, std::size_t dimensions, float scale,
                                       std::uint8_t* bytes) {
  return HWY_DYNAMIC_DISPATCH(round_one)(point, dimensions, scale, bytes);
}

void add_multiple(double factor, const double* values, std::span<double> sums) {
  HWY_DYNAMIC_DISPATCH(add_one_multiple)(factor, values, sums);
}

void offer_distances(std::span<const double> distances, double shift, double scale,
                     Shortlist& list) {
  HWY_DYNAMIC_DISPATCH(offer_each)(distances, shift, scale, list);
}

double squared_distance(const double* a, const double* b, std::size_t dimensions) {
  return HWY_DYNAMIC_DISPATCH(sum_of_squared_differences)(a, b, dimensions);
}

}  // namespace semisup
#endif
