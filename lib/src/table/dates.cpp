#include "table/dates.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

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

std::optional<double> take_day(std::string_view& text, DateOrder order) {
  const bool year_first = leading_digits(text) == 4;
  int year = take_digits(text, 1, year_first ? 4 : 2);
  if (year < 0 || text.find_first_of("-/.") != 0) return {};
  const std::string_view mark = text.substr(0, 1);
  text.remove_prefix(1);
  int month = take_digits(text, 1, 2);
  if (month < 0 || !drop_prefix(text, mark)) return {};
  const std::size_t digits = leading_digits(text);
  int day = take_digits(text, 1, year_first ? 2 : 4);
  if (!year_first) {
    if (digits != 2 && digits != 4) return {};
    std::swap(year, day);
    if (digits == 2) year += year < 69 ? 2000 : 1900;  // As POSIX has it.
    // Dates with points put the day first wherever they are used.
    if (mark == ".") order = DateOrder::day_first;
    if (order == DateOrder::year_first) return {};
    if (order == DateOrder::month_first) std::swap(day, month);
  }
  if (day < 0) return {};
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return {};
  return std::chrono::sys_days(date).time_since_epoch().count();
}

/// Of "Z", "+02:00" and the like, in minutes.
std::optional<int> zone_offset(std::string_view text) {
  if (text.empty() || text == "Z" || text == "UTC") return 0;
  const bool behind = drop_prefix(text, "-");
  if (!behind && !drop_prefix(text, "+")) return {};
  const int hours = take_digits(text, 2, 2);
  drop_prefix(text, ":");
  const int minutes = text.empty() ? 0 : take_digits(text, 2, 2);
  if (hours < 0 || minutes < 0 || !text.empty()) return {};
  return (behind ? -1 : 1) * (60 * hours + minutes);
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
  const std::optional<int> offset = zone_offset(trim(text));
  if (!offset) return {};
  return (60 * (60 * hours + minutes - *offset) + seconds) / 86'400;
}

}  // namespace

bool is_date_or_time(std::string_view text) {
  if (take_digits(text, 1, 4) < 0 || text.find_first_of("-/.:") != 0) return false;
  const std::string_view mark = text.substr(0, 1);
  text.remove_prefix(1);
  if (mark == ":") return leading_digits(text) == 2;
  return take_digits(text, 1, 2) >= 0 && drop_prefix(text, mark) && take_digits(text, 1, 4) >= 0 &&
         leading_digits(text) == 0;
}

std::optional<double> read_date(std::string_view text, DateOrder order) {
  if (text.substr(leading_digits(text)).starts_with(':')) return read_time(text);
  const std::optional<double> day = take_day(text, order);
  if (!day || text.empty()) return day;
  if (text.find_first_of("T, ") != 0) return {};
  const std::optional<double> time = read_time(trim(text.substr(1)));
  if (!time) return {};
  return *day + *time;
}

}  // namespace semisup
