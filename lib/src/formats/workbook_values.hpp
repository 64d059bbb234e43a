#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// How a workbook stores dates and text, by ECMA-376, part 1.

namespace semisup {

inline constexpr std::size_t worksheet_rows = 1'048'576;
inline constexpr std::size_t worksheet_columns = 16'384;

/// A for 1, and AB for 28.
std::string column_letters(std::size_t column);

/// What a cell's format says that its number is.
struct NumberStyle {
  enum Kind { plain, date, date_and_time, duration };

  Kind kind = plain;
  /// Of a code such as 00501: the digits that it is filled up to.
  std::size_t digits = 0;

  /// Of a format that is spelled out, such as "dd/mm/yyyy", and of one that has only a number.
  static NumberStyle of_code(std::string_view code);
  static NumberStyle built_in(std::size_t id);
};

/// A date is stored as the days since 1900 or 1904. This gives "2024-01-31", "2024-01-31 12:30:00"
/// or, within day 0, "12:30:00"; nothing if no spreadsheet could show it.
std::optional<std::string> date_of_serial(double serial, bool with_time, bool since_1904 = false);
/// Nothing unless date_of_serial() gives this very text back.
std::optional<double> serial_of_date(std::string_view text);

/// What XML cannot hold is stored as _xHHHH_.
std::string workbook_escaped(std::string_view text);
/// It also ends each line with LF alone, as in a cell of delimited text.
std::string workbook_unescaped(std::string_view text);

}  // namespace semisup
