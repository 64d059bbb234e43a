#include "formats/workbook_values.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "table/cell_text.hpp"
#include "table/dates.hpp"

namespace semisup {
namespace {

constexpr int serial_of_1970 = 25'569;

/// The HHHH of a text that starts with _xHHHH.
std::optional<int> escaped_letter(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("_x")) return {};
  unsigned letter = 0;
  const std::string_view digits = text.substr(2, 4);
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), letter, 16);
  if (read.ptr != digits.data() + digits.size()) return {};
  return static_cast<int>(letter);
}

}  // namespace

std::string column_letters(std::size_t column) {
  std::string letters;
  for (; column > 0; column = (column - 1) / 26)
    letters.insert(letters.begin(), static_cast<char>('A' + (column - 1) % 26));
  return letters;
}

NumberStyle NumberStyle::of_code(std::string_view code) {
  const std::string lower = folded(code);
  // The signs of its first section, without literal text, colors and locales.
  std::string signs;
  for (std::size_t i = 0; i < lower.size() && lower[i] != ';'; ++i) {
    if (lower[i] == '"') {
      i = std::min(lower.find('"', i + 1), lower.size());
    } else if (lower[i] == '[') {
      const std::size_t end = std::min(lower.find(']', i), lower.size());
      if (end > i + 1 && lower.find_first_not_of("hms", i + 1) == end) return {duration};
      i = end;
    } else if (lower[i] == '\\' || lower[i] == '_' || lower[i] == '*') {
      ++i;
    } else {
      signs += lower[i];
    }
  }
  if (signs.find_first_of("hs") != std::string::npos) return {date_and_time};
  if (signs.find_first_of("ymd") != std::string::npos) return {date};
  constexpr std::size_t longest_code = 30;
  const bool is_code = code.size() <= longest_code && code.find_first_not_of('0') > code.size();
  return {plain, is_code ? code.size() : 0};
}

NumberStyle NumberStyle::built_in(std::size_t id) {
  const auto within = [id](std::size_t first, std::size_t last) {
    return id >= first && id <= last;
  };
  if (id == 46 || id == 79) return {duration};
  if (within(18, 22) || within(45, 47)) return {date_and_time};
  // The later ones are East Asian and Thai.
  return {within(14, 17) || within(27, 36) || within(50, 58) || within(71, 81) ? date : plain};
}

std::optional<std::string> date_of_serial(double serial, bool with_time, bool since_1904) {
  constexpr double serial_of_10000 = 2'958'466;
  if (serial < 0 || serial >= serial_of_10000) return {};
  constexpr long long day_length = 86'400'000;
  const long long milliseconds = std::llround(serial * day_length);
  const long long day = milliseconds / day_length;
  const long long rest = milliseconds % day_length;
  std::string clock =
      fmt::format("{:02}:{:02}:{:02}", rest / 3'600'000, rest / 60'000 % 60, rest / 1000 % 60);
  if (rest % 1000 != 0) clock += fmt::format(".{:03}", rest % 1000);
  if (day == 0 && (with_time || !since_1904)) return clock;
  // The count from 1900 has a 29 February in that year, as its day 60.
  const long long shift = since_1904 ? 1462 : day < 60 ? 1 : 0;
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(day + shift - serial_of_1970))};
  const std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  return with_time || rest != 0 ? text + ' ' + clock : text;
}

std::optional<double> serial_of_date(std::string_view text) {
  constexpr std::size_t day_letters = 10;
  if (text.size() < day_letters || text[4] != '-') return {};
  const std::optional<double> days = read_date(text, DateOrder::year_first);
  if (!days || date_of_serial(*days + serial_of_1970, text.size() > day_letters) != text) return {};
  return *days + serial_of_1970;
}

std::string workbook_escaped(std::string_view text) {
  std::string stored;
  while (!text.empty()) {
    const unsigned char byte = text[0];
    if (drop_prefix(text, "\uFFFE")) {
      stored += "_xFFFE_";
    } else if (drop_prefix(text, "\uFFFF")) {
      stored += "_xFFFF_";
    } else if ((byte < ' ' && byte != '\t' && byte != '\n') || escaped_letter(text)) {
      stored += fmt::format("_x{:04X}_", byte);
      text.remove_prefix(1);
    } else {
      stored += text[0];
      text.remove_prefix(1);
    }
  }
  return stored;
}

std::string workbook_unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at = text.find("_x"), at != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at);
    const int letter = escaped_letter(text).value_or(0);
    if (letter == 0 || !text.substr(6).starts_with('_') || !utf8proc_codepoint_valid(letter)) {
      plain += '_';
      text.remove_prefix(1);
      continue;
    }
    text.remove_prefix(7);
    if (letter == '\r' && text.starts_with('\n')) continue;
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(letter == '\r' ? '\n' : letter, bytes.data());
    plain.append(bytes.begin(), bytes.begin() + size);
  }
  return plain += text;
}

}  // namespace semisup
