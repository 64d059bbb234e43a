#include "core/remark.hpp"

#include <charconv>
#include <ostream>
#include <semisup/error.hpp>

namespace semisup {
namespace {

/// A mark is "name=value" between these bytes, which UTF-8 never uses.
constexpr char mark_start = '\xFE';
constexpr char mark_end = '\xFF';
/// No option has this name.
constexpr std::string_view row_mark = "#";

/// The words, with what `replace` gives in the place of each mark.
std::string with_marks_replaced(std::string_view words, const Spelling& replace) {
  std::string result;
  for (std::size_t end = 0; (end = words.find(mark_end)) != std::string_view::npos;
       words.remove_prefix(end + 1)) {
    const std::size_t start = words.rfind(mark_start, end);
    const std::size_t sign = words.find('=', start);
    if (sign > end) {  // a stray byte, as in a file's name
      result += words.substr(0, end + 1);
      continue;
    }
    result += words.substr(0, start);
    result += replace({std::string(words.substr(start + 1, sign - start - 1)),
                       std::string(words.substr(sign + 1, end - sign - 1))});
  }
  return result += words;
}

std::size_t row_of(const Setting& mark) {
  std::size_t row = 0;
  std::from_chars(mark.value.data(), mark.value.data() + mark.value.size(), row);
  return row;
}

}  // namespace

std::string option(std::string_view name, std::string_view value) {
  return fmt::format("{}{}={}{}", mark_start, name, value, mark_end);
}

std::string row_number(std::size_t row) { return option(row_mark, std::to_string(row)); }

std::vector<std::size_t> Remark::rows() const {
  std::vector<std::size_t> rows;
  renumbered([&](std::size_t row) { return rows.emplace_back(row); });
  return rows;
}

std::vector<Setting> Remark::settings() const {
  std::vector<Setting> settings;
  text([&](const Setting& setting) { return settings.emplace_back(setting).option; });
  return settings;
}

std::string Remark::text(const Spelling& spelling) const {
  return with_marks_replaced(words_, [&](const Setting& mark) {
    if (mark.option == row_mark) return mark.value;
    if (spelling) return spelling(mark);
    return fmt::format("`{}{}{}`", mark.option, mark.value.empty() ? "" : "=", mark.value);
  });
}

Remark Remark::renumbered(const std::function<std::size_t(std::size_t)>& number) const {
  return {topic_, with_marks_replaced(words_, [&](const Setting& mark) {
            return mark.option == row_mark ? row_number(number(row_of(mark)))
                                           : option(mark.option, mark.value);
          })};
}

std::ostream& operator<<(std::ostream& stream, const Remark& remark) {
  return stream << remark.text();
}

std::vector<std::string> texts_of(const Remarks& remarks, const Spelling& spelling) {
  std::vector<std::string> texts;
  texts.reserve(remarks.size());
  for (const Remark& remark : remarks) texts.push_back(remark.text(spelling));
  return texts;
}

Error::Error(const Remark& message)
    : std::runtime_error(message.text()), message_(std::make_shared<Remark>(message)) {}

}  // namespace semisup
