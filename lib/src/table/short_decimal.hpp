#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace semisup {

/// Up to eight letters, read all at once as the bytes of one integer. Cells differ in length and in
/// where their mark is, so a loop over their letters would often be mispredicted.
struct DigitWord {
  std::uint64_t digits = 0;
  /// How many letters are not digits, and how many digits follow the first of those.
  std::size_t marks = 0;
  std::size_t places = 0;
  /// Whether each letter is a digit or the decimal mark.
  bool is_plain = false;

  /// `word` has the text's `size` letters in its low bytes.
  [[gnu::always_inline]] DigitWord(std::uint64_t word, std::size_t size, char decimal) {
    constexpr std::uint64_t each = 0x0101010101010101;
    // Digits become 0 to 9, and move up so that zeros lead.
    word = (word ^ each * '0') << (64 - 8 * size);
    const std::uint64_t others = (((word & each * 0x7F) + each * 0x76) | word) >> 7 & each;
    is_plain = (word & others * 0xFF) == others * static_cast<unsigned char>(decimal ^ '0');
    marks = others * each >> 56;
    places = (others * 0x0706050403020100 >> 56) & 7;
    const std::uint64_t before = others - static_cast<std::uint64_t>(others != 0);
    word = (word & ~(before | others * 0xFF)) | (word & before) << 8;
    // Neighboring digits are joined into pairs, then into fours, and then into eight.
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    digits = (word * 10'000 + (word >> 32)) & 0xFFFFFFFF;
  }
};

/// The fast way to read most cells: -12.5 and the like, of at most 15 digits; NaN for any other
/// text. The digits and the power of ten are both exact, so their quotient is correctly rounded.
[[gnu::always_inline]] inline double short_decimal(std::string_view text, char decimal) {
  static constexpr std::array<double, 16> powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  static constexpr std::array signs{1.0, -1.0};
  if (text.empty()) return NAN;
  const auto negative = static_cast<std::size_t>(text[0] == '-');
  const auto* letters = reinterpret_cast<const unsigned char*>(text.data()) + negative;
  const std::size_t size = text.size() - negative;
  const auto value = [&](std::uint64_t digits, std::size_t places) {
    return static_cast<double>(static_cast<std::int64_t>(digits)) / powers[places] *
           signs[negative];
  };
  if (size - 2 <= 6) {
    // The pairs overlap where the text is shorter than eight, so that none reaches past its end.
    const auto pair = [&](std::size_t wanted) {
      const std::size_t at = std::min(wanted, size - 2);
      return std::uint64_t{boost::endian::load_little_u16(letters + at)} << 8 * at;
    };
    const DigitWord all(pair(0) | pair(2) | pair(4) | pair(6), size, decimal);
    return all.is_plain && all.marks <= 1 ? value(all.digits, all.places) : NAN;
  }
  if (size == 1 && letters[0] >= '0' && letters[0] <= '9') return value(letters[0] - '0', 0);
  if (size < 2 || size >= powers.size()) return NAN;
  const DigitWord head(boost::endian::load_little_u64(letters), size - 8, decimal);
  const DigitWord tail(boost::endian::load_little_u64(letters + size - 8), 8, decimal);
  if (!head.is_plain || !tail.is_plain || head.marks + tail.marks > 1) return NAN;
  return value(head.digits * (100'000'000 - 90'000'000 * tail.marks) + tail.digits,
               tail.places + head.places + 8 * head.marks);
}

}  // namespace semisup
