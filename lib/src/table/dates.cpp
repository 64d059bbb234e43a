#include "table/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <span>

#include "core/text.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

/// Takes a number of `least` to `most` digits off the text. Negative if there is none.
int take_digits(std::string_view& text, std::size_t least, std::size_t most) {
  const std::size_t count = std::min(leading_digits(text), most);
  if (count < least) return -1;
  int value = 0;
  for (const char digit : text.substr(0, count)) value = 10 * value + (digit - '0');
  text.remove_prefix(count);
  return value;
}

/// The seconds by which a zone such as +02:00 is ahead of UTC.
std::optional<double> zone_offset(std::string_view text) {
  if (text.empty() || text == "UTC" || text == "GMT") return 0;
  const std::string terminated(text);
  std::tm fields{};
  const char* end = strptime(terminated.c_str(), "%z", &fields);
  return end != nullptr && *end == '\0' ? std::optional<double>(fields.tm_gmtoff) : std::nullopt;
}

/// Takes an English month or weekday off the text, whole or cut to three letters or more, and gives
/// its place among the names. Negative if there is none.
int take_name(std::string_view& text, std::span<const std::string_view> names) {
  const auto is_letter = [](char letter) {
    return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
  };
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
  const auto starts = [&](std::string_view name) {
    return std::ranges::equal(word, name.substr(0, word.size()), {},
                              [](char c) { return c | 0x20; });
  };
  const auto found = word.size() < 3 ? names.end() : std::ranges::find_if(names, starts);
  if (found == names.end()) return -1;
  text.remove_prefix(word.size());
  return found - names.begin();
}

/// From 1.
int take_month(std::string_view& text) {
  static constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  return take_name(text, months) + 1;
}

void drop_date_marks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of("-/., "), text.size()));
}

/// Negative unless the text starts with two digits or four.
int take_year(std::string_view& text, int first_year) {
  const std::size_t digits = leading_digits(text);
  if (digits == 4) return take_digits(text, 4, 4);
  // In "Mar 24 10:00:30" they are the hour.
  if (digits != 2 || text.substr(2).starts_with(':')) return -1;
  return first_year + (take_digits(text, 2, 2) + 100 - first_year % 100) % 100;
}

std::optional<double> days_since_1970(int year, int month, int day) {
  if (year < 0 || month < 1 || day < 1) return {};
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return {};
  return std::chrono::sys_days(date).time_since_epoch().count();
}

/// Takes 2024-01-31, 31.1.24 or the like off the text.
std::optional<double> take_numbered_day(std::string_view& text, DateOrder order, int first_year) {
  const std::size_t digits = leading_digits(text);
  if (text.find_first_of("-/.") != digits) return {};
  const std::string_view mark = text.substr(digits, 1);
  // Dates with points put the day first wherever they are used.
  if (mark == ".") order = DateOrder::day_first;
  const int first = take_digits(text, 1, digits == 4 ? 4 : 2);
  const int second = drop_prefix(text, mark) ? take_digits(text, 1, 2) : -1;
  if (!drop_prefix(text, mark)) return {};
  if (digits == 4) return days_since_1970(first, second, take_digits(text, 1, 2));
  if (order == DateOrder::year_first) return {};
  const int year = take_year(text, first_year);
  return order == DateOrder::day_first ? days_since_1970(year, second, first)
                                       : days_since_1970(year, first, second);
}

/// Takes 01/Mar/24, 2024-Mar-01, "Friday, March 1st, 2024" or the like off the text.
std::optional<double> take_named_day(std::string_view& text, int first_year) {
  static constexpr std::array<std::string_view, 7> weekdays{
      "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
  const auto take_day = [&] {
    const int day = take_digits(text, 1, 2);
    for (const std::string_view ending : {"st", "nd", "rd", "th"}) drop_prefix(text, ending);
    return day;
  };
  if (take_name(text, weekdays) >= 0) drop_date_marks(text);
  const int year = leading_digits(text) == 4 ? take_digits(text, 4, 4) : -1;
  int day = year < 0 && leading_digits(text) > 0 ? take_day() : -1;
  drop_date_marks(text);
  const int month = take_month(text);
  if (month == 0) return {};
  drop_date_marks(text);
  // "March 2024" has no day.
  if (day < 0 && leading_digits(text) <= 2) day = take_day();
  if (year >= 0) return days_since_1970(year, month, day);
  drop_date_marks(text);
  return days_since_1970(take_year(text, first_year), month, day);
}

/// As a fraction of a day.
std::optional<double> read_time(std::string_view text) {
  int hours = take_digits(text, 1, 2);
  const int minutes = drop_prefix(text, ":") ? take_digits(text, 2, 2) : -1;
  double seconds = 0;
  if (drop_prefix(text, ":")) {
    const std::size_t size = std::min(text.find_first_not_of("0123456789."), text.size());
    seconds = parse_number(text.substr(0, size)).value_or(-1);
    text.remove_prefix(size);
  }
  if (hours < 0 || hours > 24 || minutes < 0 || minutes > 59 || seconds < 0 || seconds >= 61) {
    return {};
  }
  drop_prefix(text, " ");
  drop_prefix(text, "\u202F");
  const bool afternoon = drop_prefix(text, "PM") || drop_prefix(text, "pm");
  if (afternoon || drop_prefix(text, "AM") || drop_prefix(text, "am")) {
    hours = hours % 12 + (afternoon ? 12 : 0);
  }
  const std::optional<double> zone = zone_offset(trim(text));
  if (!zone) return {};
  return (60.0 * (60 * hours + minutes) - *zone + seconds) / 86'400;
}

}  // namespace

bool is_date_or_time(std::string_view text) {
  if (std::string_view rest = text; take_named_day(rest, spreadsheets_first_year))
    return read_date(text, DateOrder::year_first).has_value();
  if (take_digits(text, 1, 4) < 0 || text.find_first_of("-/.:") != 0) return false;
  const std::string_view mark = text.substr(0, 1);
  text.remove_prefix(1);
  if (mark == ":") return leading_digits(text) == 2;
  return take_digits(text, 1, 2) >= 0 && drop_prefix(text, mark) && take_digits(text, 1, 4) >= 0 &&
         leading_digits(text) == 0;
}

std::optional<double> read_date(std::string_view text, DateOrder order, int first_year) {
  if (text.substr(leading_digits(text)).starts_with(':')) return read_time(text);
  std::string_view rest = text;
  std::optional<double> day = take_numbered_day(rest, order, first_year);
  if (!day) day = take_named_day(rest = text, first_year);
  if (!day || rest.empty()) return day;
  // Web servers put a colon before the time.
  if (rest.find_first_of("T, :") != 0) return {};
  rest = trim(rest.substr(1));
  drop_prefix(rest, "at ");
  const std::optional<double> time = read_time(rest);
  if (!time) return {};
  return *day + *time;
}

}  // namespace semisup
