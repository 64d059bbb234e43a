#include "table/sort_simd.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/sort_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A code's place is the number of smaller ones. Counting them takes no branch that could fail.
void sort_by_rank(std::uint32_t* codes, std::size_t count) {
  constexpr hn::ScalableTag<std::int32_t> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr std::size_t most = 256;
  if (count > most) return std::sort(codes, codes + count);
  std::array<std::int32_t, most + 2 * lanes> values;
  std::array<std::int32_t, most + 2 * lanes> ranks;
  std::fill_n(std::copy_n(codes, count, values.begin()), 2 * lanes, 0);
  for (std::size_t first = 0; first < count; first += 2 * lanes) {
    const auto low = hn::LoadU(tag, &values[first]);
    const auto high = hn::LoadU(tag, &values[first + lanes]);
    auto below_low = hn::Zero(tag);
    auto below_high = hn::Zero(tag);
    for (std::size_t j = 0; j < count; ++j) {
      const auto other = hn::Set(tag, values[j]);
      below_low = hn::Sub(below_low, hn::VecFromMask(tag, hn::Lt(other, low)));
      below_high = hn::Sub(below_high, hn::VecFromMask(tag, hn::Lt(other, high)));
    }
    hn::StoreU(below_low, tag, &ranks[first]);
    hn::StoreU(below_high, tag, &ranks[first + lanes]);
  }
  std::fill_n(codes, count, 0);
  for (std::size_t i = 0; i < count; ++i) codes[ranks[i]] = values[i];
  // Equal codes share a place, and leave zeros after it.
  for (std::size_t i = 1; i < count; ++i) codes[i] = std::max(codes[i], codes[i - 1]);
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(sort_by_rank);

void sort_codes(std::span<std::uint32_t> codes) {
  HWY_DYNAMIC_DISPATCH(sort_by_rank)(codes.data(), codes.size());
}

}  // namespace semisup
#endif
