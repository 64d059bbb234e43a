#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace semisup {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// ASCII with no zero byte.
bool is_ascii_text(std::string_view bytes);

/// Valid UTF-8 with no zero byte.
bool is_text(std::string_view bytes);

/// Without letter case, in any script, and with full-width letters and the like as plain ones.
std::string folded(std::string_view text);

/// Folded text, with one form for the letters that differ by keyboard or whose capitals do not
/// fold back: Arabic and Persian ye and kaf, and Turkish i with and without its dot.
std::string in_one_form(std::string text);

/// With each accent joined to its letter (NFC).
std::string composed(std::string_view text);

/// A user's text for a message: in quotes, on one line, and cut short if it is long.
std::string excerpt(std::string_view text);

/// "'a', 'b' and 'c'", or the first few and how many more there are.
std::string excerpts(const std::vector<std::string>& texts);

}  // namespace semisup
