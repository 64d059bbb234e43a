#pragma once

#include <cstddef>
#include <optional>
#include <semisup/option_info.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

std::string_view trim(std::string_view text);

/// The finite number that the whole text spells, in any locale. A leading + is allowed.
std::optional<double> parse_number(std::string_view text);

/// "1 row", "2 rows". `plural` is needed only where adding an s is wrong.
std::string count_of(std::size_t count, std::string_view singular, std::string_view plural = {});

/// "a, b or c".
std::string list_of(const std::vector<std::string>& words, std::string_view conjunction);

/// Throws OptionError: "unknown <what> '<word>'", with the nearest choice and then all of them.
[[noreturn]] void fail_unknown(std::string_view what, std::string_view word,
                               const std::vector<std::string>& choices);

}  // namespace semisup
