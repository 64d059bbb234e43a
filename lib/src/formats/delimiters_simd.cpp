#include "formats/delimiters_simd.hpp"

#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/delimiters_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

std::size_t find_all_delimiters(std::string_view line, char delimiter, std::size_t* places) {
  constexpr hn::CappedTag<std::uint8_t, 64> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  std::size_t count = 0;
  if (line.size() < lanes) {
    // Cells differ in length, so a branch on each byte would often be mispredicted.
    for (std::size_t i = 0; i < line.size(); ++i) {
      places[count] = i;
      count += static_cast<std::size_t>(line[i] == delimiter);
    }
    return count;
  }
  const auto* letters = reinterpret_cast<const std::uint8_t*>(line.data());
  const auto wanted = hn::Set(tag, static_cast<std::uint8_t>(delimiter));
  for (std::size_t first = 0; first < line.size(); first += lanes) {
    // The last vector overlaps the one before.
    const std::size_t from = std::min(first, line.size() - lanes);
    std::array<std::uint8_t, 8> mask{};
    hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, letters + from), wanted), mask.data());
    std::uint64_t bits = boost::endian::load_little_u64(mask.data()) >> (first - from);
    for (; bits != 0; bits &= bits - 1) places[count++] = first + std::countr_zero(bits);
  }
  return count;
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(find_all_delimiters);

std::size_t find_delimiters(std::string_view line, char delimiter, std::size_t* places) {
  return HWY_DYNAMIC_DISPATCH(find_all_delimiters)(line, delimiter, places);
}

}  // namespace semisup
#endif
