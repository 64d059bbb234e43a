#include "table/dates.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>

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

/// The fields that the whole text gives in a format of strptime.
std::optional<std::tm> date_fields(std::string_view text, const std::string& format) {
  const std::string terminated(text);
  std::tm fields{};
  const char* end = strptime(terminated.c_str(), format.c_str(), &fields);
  return end != nullptr && *end == '\0' ? std::optional(fields) : std::nullopt;
}

std::optional<double> read_day(std::string_view text, DateOrder order) {
  const std::size_t first_digits = leading_digits(text);
  if (text.find_first_of("-/.") != first_digits) return {};
  const char mark = text[first_digits];
  const std::size_t last_digits = text.size() - text.rfind(mark) - 1;
  // Dates with points put the day first wherever they are used.
  if (mark == '.') order = DateOrder::day_first;
  std::string format = "%Y-%m-%d";
  if (first_digits != 4) {
    if (order == DateOrder::year_first || (last_digits != 2 && last_digits != 4)) return {};
    format = order == DateOrder::day_first ? "%d-%m-" : "%m-%d-";
    format += last_digits == 2 ? "%y" : "%Y";
  }
  std::ranges::replace(format, '-', mark);
  const std::optional<std::tm> day = date_fields(text, format);
  if (!day) return {};
  const auto date = std::chrono::year(1900 + day->tm_year) / (day->tm_mon + 1) / day->tm_mday;
  if (!date.ok()) return {};
  return std::chrono::sys_days(date).time_since_epoch().count();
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
  text = trim(text);
  const std::optional<std::tm> zone = date_fields(text.empty() || text == "UTC" ? "Z" : text, "%z");
  if (!zone) return {};
  return (60.0 * (60 * hours + minutes) - zone->tm_gmtoff + seconds) / 86'400;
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
  const std::size_t end = text.find_first_of("T, ");
  const std::optional<double> day = read_day(text.substr(0, end), order);
  if (!day || end == std::string_view::npos) return day;
  const std::optional<double> time = read_time(trim(text.substr(end + 1)));
  if (!time) return {};
  return *day + *time;
}

}  // namespace semisup
