#include "numeric/manhattan_simd.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <new>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/manhattan_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> doubles;
constexpr std::size_t double_lanes = hn::MaxLanes(doubles);
/// The sums of these queries with these vectors of points fill half the registers.
constexpr std::size_t queries_together = 4;
constexpr std::size_t vectors_together = double_lanes == 8 ? 4 : 2;
constexpr std::size_t points_together = vectors_together * double_lanes;

// A lane is a point, so each sum runs in the same order whatever the vectors' width.
void manhattan_all(const double* points, std::size_t count, const double* queries,
                   std::size_t query_count, std::size_t size, double* distances) {
  const auto strip = hwy::AllocateAligned<double>(points_together * size + 1);
  if (!strip) throw std::bad_alloc();
  for (std::size_t first = 0; first < count; first += points_together) {
    const std::size_t taken = std::min(points_together, count - first);
    for (std::size_t j = 0; j < size; ++j) {
      double* coordinates = &strip[j * points_together];
      std::fill(std::copy_n(points + j * count + first, taken, coordinates),
                coordinates + points_together, 0.0);
    }
    for (std::size_t begin = 0; begin < query_count; begin += queries_together) {
      // The last group repeats its last query.
      const auto query = [&](std::size_t q) { return std::min(begin + q, query_count - 1); };
      hn::Vec<decltype(doubles)> sums[queries_together][vectors_together];
      for (auto& own : sums) {
        for (auto& sum : own) sum = hn::Zero(doubles);
      }
      for (std::size_t j = 0; j < size; ++j) {
        for (std::size_t q = 0; q < queries_together; ++q) {
          const auto value = hn::Set(doubles, queries[query(q) * size + j]);
          for (std::size_t v = 0; v < vectors_together; ++v) {
            const auto x = hn::Load(doubles, &strip[j * points_together + v * double_lanes]);
            sums[q][v] = hn::Add(sums[q][v], hn::Abs(hn::Sub(x, value)));
          }
        }
      }
#pragma GCC unroll 4
      for (std::size_t q = 0; q < queries_together; ++q) {
        std::array<double, points_together> last;
        double* own = distances + query(q) * count + first;
        double* to = taken == points_together ? own : last.data();
        for (std::size_t v = 0; v < vectors_together; ++v)
          hn::StoreU(sums[q][v], doubles, to + v * double_lanes);
        if (to != own) std::copy_n(to, taken, own);
      }
    }
  }
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(manhattan_all);

void manhattan_distances(const double* points, std::size_t count, const double* queries,
                         std::size_t query_count, std::size_t size, double* distances) {
  HWY_DYNAMIC_DISPATCH(manhattan_all)(points, count, queries, query_count, size, distances);
}

}  // namespace semisup
#endif
