#include "files/probability_text.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

namespace semisup {
namespace {

constexpr int probability_digits = 12;
/// Below 10 to the minus this, the exponent needs a third digit.
constexpr int most_leading_zeros = 99;

/// For each n, what gives a number whose first digit is in place n twelve digits before its point.
constexpr auto digit_scales = [] {
  std::array<double, most_leading_zeros + 1> scales{};
  long double power = 1e11;
  for (double& scale : scales) {
    scale = static_cast<double>(power);
    power *= 10;
  }
  return scales;
}();

constexpr auto digit_triples = [] {
  std::array<std::array<char, 4>, 1000> triples{};
  for (int i = 0; i < 1000; ++i) {
    triples[i] = {static_cast<char>('0' + i / 100), static_cast<char>('0' + i / 10 % 10),
                  static_cast<char>('0' + i % 10)};
  }
  return triples;
}();

/// Takes the digits from one product, in a fifth of std::to_chars's time. Does nothing where the
/// product's rounding could change the last digit.
bool append_by_product(std::string& text, double probability) {
  const bool in_range = probability > 1e-98 && probability < 1;
  if (!in_range) return false;
  const int halvings = 1022 - static_cast<int>(std::bit_cast<std::uint64_t>(probability) >> 52);
  int place = (halvings * 78'913 >> 18) + 1;  // log₁₀ 2 is 78,913 / 2¹⁸
  place += static_cast<int>(probability * digit_scales[place] < 1e11);
  const double scaled = probability * digit_scales[place] + 0.5;
  const auto digits = static_cast<std::int64_t>(scaled);
  if (std::abs(scaled - static_cast<double>(digits) - 0.5) > 0.498 || scaled >= 1e12) return false;

  std::array<char, 24> letters{'0', '.', '0', '0', '0'};
  const bool is_small = place > 4;
  char* end = letters.data() + (is_small ? 1 : place + 1);
  for (const std::int64_t triple :
       {digits / 1'000'000'000, digits / 1'000'000 % 1000, digits / 1000 % 1000, digits % 1000}) {
    std::memcpy(end, digit_triples[triple].data(), 4);
    end += 3;
  }
  if (is_small) letters[0] = std::exchange(letters[1], '.');
  while (end[-1] == '0') --end;
  if (end[-1] == '.') --end;
  if (is_small) {
    for (const char letter : {'e', '-', digit_triples[place][1], digit_triples[place][2]})
      *end++ = letter;
  }
  text.append(letters.data(), end - letters.data());
  return true;
}

}  // namespace

void append_probability(std::string& text, double probability) {
  if (append_by_product(text, probability)) return;
  // Many programs refuse to read subnormal numbers.
  if (probability < std::numeric_limits<double>::min() * 10) probability = 0;
  std::array<char, 32> digits;
  const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), probability,
                                     std::chars_format::general, probability_digits);
  text.append(digits.data(), written.ptr);
}

}  // namespace semisup
