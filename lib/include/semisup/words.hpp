#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <string>
#include <string_view>
#include <vector>

// For a front end, so that it reads and writes words as the library does.

namespace semisup {

/// The finite number that the whole text spells, in any locale. A leading + is allowed.
SEMISUP_API std::optional<double> parse_number(std::string_view text);
/// The same for a whole number that is not negative.
SEMISUP_API std::optional<std::size_t> parse_count(std::string_view text);

/// "1 row", "2 rows". `plural` is needed only where adding an s is wrong.
SEMISUP_API std::string count_of(std::size_t count, std::string_view singular,
                                 std::string_view plural = {});

/// For a mistyped name: the choice with the least edit distance from it.
SEMISUP_API std::string nearest_name(std::string_view word,
                                     const std::vector<std::string>& choices);

/// Throws OptionError: "unknown <what> '<word>'", with the nearest choice and then all of them.
[[noreturn]] SEMISUP_API void fail_unknown(std::string_view what, std::string_view word,
                                           const std::vector<std::string>& choices);

}  // namespace semisup
