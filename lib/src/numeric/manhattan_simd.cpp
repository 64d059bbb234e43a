#include "numeric/manhattan_simd.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/manhattan_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A lane is a point, so each sum runs in the same order whatever the vectors' width.
void manhattan_all(const double* points, std::size_t count, const double* query, std::size_t size,
                   double* distances) {
  constexpr hn::ScalableTag<double> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr std::size_t vectors = 4;
  std::size_t i = 0;
  for (; i + vectors * lanes <= count; i += vectors * lanes) {
    hn::Vec<decltype(tag)> sums[vectors];
    for (auto& sum : sums) sum = hn::Zero(tag);
    for (std::size_t j = 0; j < size; ++j) {
      const auto value = hn::Set(tag, query[j]);
      for (std::size_t v = 0; v < vectors; ++v) {
        const auto coordinates = hn::LoadU(tag, points + j * count + i + v * lanes);
        sums[v] = hn::Add(sums[v], hn::Abs(hn::Sub(coordinates, value)));
      }
    }
    for (std::size_t v = 0; v < vectors; ++v) hn::StoreU(sums[v], tag, distances + i + v * lanes);
  }
  for (; i < count; ++i) {
    double sum = 0;
    for (std::size_t j = 0; j < size; ++j) sum += std::abs(points[j * count + i] - query[j]);
    distances[i] = sum;
  }
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(manhattan_all);

void manhattan_distances(const double* points, std::size_t count, const double* query,
                         std::size_t size, double* distances) {
  HWY_DYNAMIC_DISPATCH(manhattan_all)(points, count, query, size, distances);
}

}  // namespace semisup
#endif
