#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <semisup/error.hpp>
#include <semisup/option_info.hpp>
#include <string>
#include <string_view>
#include <vector>

// Reading the words of a command, and wording the answers.

namespace semisup::cli {

/// For a command that is wrong whatever the data.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
  throw OptionError(fmt::format(message, std::forward<Values>(values)...));
}

[[noreturn]] void refuse_unknown(std::string_view what, std::string_view word,
                                 const std::vector<std::string>& choices);

/// Unset unless the whole text is one finite number, or one count.
std::optional<double> to_number(const std::string& text);
std::optional<std::size_t> to_count(std::string_view text);

/// A setting as a flag, or else as an option in a method's spec.
std::string as_flag(const Setting& setting);

/// "1 row", "2 rows". With `is`, "1 row is" and "2 rows are".
std::string count_of(std::size_t count, std::string_view noun, bool is = false);

/// A user's text, on one line and cut short if it is long.
std::string in_quotes(std::string text);

}  // namespace semisup::cli
