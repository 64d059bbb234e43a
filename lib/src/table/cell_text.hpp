#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bytes/utf8.hpp"

// What the text of one cell means.

namespace semisup {

inline std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) - text.begin();
}

/// Takes the prefix off the text, if it is there.
inline bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// The same for texts that name the same thing: 1, +1 and 1.0 give "1", and an accent is joined to
/// its letter. Codes such as 01 and 1.10 stay as they are.
std::string canonical(std::string_view text);

/// The same for texts that differ only in letter case, spacing or a final period.
std::string loose_spelling(std::string_view text);

/// Whether the values of a column show that letter case tells them apart: they are codes of one or
/// two letters, such as A and a, or AA and Aa.
bool case_matters(const std::vector<std::string>& values);

/// A number as a spreadsheet shows it, with `decimal` as its mark: it may have groups of
/// thousands, a percent or currency sign, and brackets or a last minus if it is negative.
std::optional<double> read_number(std::string_view text, char decimal);

/// Whether it is a list of numbers as Python writes it, [1.5, 2] or [1.5 2]. Sets `numbers`.
bool read_list(std::string_view text, std::vector<double>& numbers);

/// Whether it is such a list that was printed in short, as [1.5 2 ... 7 8].
bool is_cut_list(std::string_view text);

/// The "mm" of "39.1 mm"; empty unless the text is a number and then a unit.
std::string_view unit_of(std::string_view text);

/// Whether they differ at most in letter case or a plural s.
bool same_unit(std::string_view a, std::string_view b);

/// The number alone, if `unit` follows it; otherwise the whole text.
std::string_view without_unit(std::string_view text, std::string_view unit);

/// Whether the value is that marker, as it is or as a single-precision column rounds it.
inline bool is_marker_value(double value, double marker) {
  // 99999999 rounds to 1e8, which may be a real value.
  return value == marker || (value == static_cast<float>(marker) &&
                             (marker != std::floor(marker) || std::abs(marker) > 0x1p53));
}

/// The texts that stand for no value: an empty cell, ?, NA and the like, and the caller's own.
class Blanks {
 public:
  /// The texts in `literal` are values after all.
  explicit Blanks(const std::vector<std::string>& own, std::vector<std::string> literal = {});

  bool contains(std::string_view text) const { return is_usual(text) || is_own(text); }
  bool is_own(std::string_view text) const { return !own_.empty() && find_own(text); }
  bool is_own(double number) const {
    return std::ranges::any_of(own_numbers_,
                               [&](double own) { return is_marker_value(number, own); });
  }
  bool is_usual(std::string_view text) const;

 private:
  bool find_own(std::string_view text) const;

  std::vector<std::string> own_;
  std::vector<double> own_numbers_;
  std::vector<std::string> literal_;
};

}  // namespace semisup
