#include "core/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/fail.hpp"

namespace semisup {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::optional<double> parse_number(std::string_view text) {
  // from_chars refuses a plus sign, and accepts "nan" and "inf".
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  return error == std::errc{} && end == text.end() ? std::optional(count) : std::nullopt;
}

std::string count_of(std::size_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular)
                        : fmt::format("{} {}", count, plural);
}

std::string list_of(const std::vector<std::string>& words, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 < words.size() ? ", " : fmt::format(" {} ", conjunction);
    text += words[i];
  }
  return text;
}

std::string nearest_name(std::string_view word, const std::vector<std::string>& choices) {
  const std::string_view start = word.substr(0, 100);
  const auto best = std::ranges::min_element(
      choices, {}, [&](const std::string& choice) { return edit_distance(start, choice); });
  return best == choices.end() ? "" : *best;
}

void fail_unknown(std::string_view what, std::string_view word,
                  const std::vector<std::string>& choices) {
  if (choices.empty()) fail<OptionError>("unknown {} '{}': there are none", what, word);
  fail<OptionError>("unknown {} '{}'; did you mean '{}'? The choices are {}", what, word,
                    nearest_name(word, choices), list_of(choices, "and"));
}

}  // namespace semisup
