#include "words.hpp"

#include <algorithm>
#include <charconv>
#include <semisup/method.hpp>
#include <sstream>

namespace semisup::cli {

void refuse_unknown(std::string_view what, std::string_view word,
                    const std::vector<std::string>& choices) {
  refuse("unknown {} '{}'; did you mean '{}'? The choices are {} and {}", what, word,
         nearest_name(word, choices), fmt::join(choices.begin(), choices.end() - 1, ", "),
         choices.back());
}

std::optional<double> to_number(const std::string& text) {
  std::istringstream stream(text + ' ');
  double number = 0;
  return stream >> number && (stream >> std::ws).eof() ? std::optional(number) : std::nullopt;
}

std::optional<std::size_t> to_count(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  return error == std::errc{} && end == text.end() ? std::optional(count) : std::nullopt;
}

std::string as_flag(const Setting& setting) {
  auto [name, value] = setting;
  if (name == "header") return "--no-header";
  if (name == "calibrate" && value == "false") return "--no-calibrate";
  if (name == "label_files" || name == "shares") name.pop_back();
  if (name == "keep_cells") name = "append";
  std::ranges::replace(name, '_', '-');
  const bool of_method = std::ranges::any_of(methods(), [&](const MethodInfo& method) {
    return method.name != "pipeline" &&
           std::ranges::count(method.options, name, &OptionInfo::name) > 0;
  });
  return fmt::format("{}{}{}{}", of_method ? "" : "--", name, value.empty() ? "" : "=", value);
}

std::string count_of(std::size_t count, std::string_view noun, bool is) {
  return count == 1 ? fmt::format("1 {}{}", noun, is ? " is" : "")
                    : fmt::format("{} {}s{}", count, noun, is ? " are" : "");
}

std::string in_quotes(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  const std::string start = fmt::format("{:.60}", text);
  return fmt::format("'{}{}'", start, start.size() < text.size() ? "…" : "");
}

}  // namespace semisup::cli
