#pragma once

#include <cstddef>
#include <string_view>

namespace semisup {

/// Writes the place of each delimiter in the line, and returns their number. `places` must have
/// room for one more than the line has letters.
std::size_t find_delimiters(std::string_view line, char delimiter, std::size_t* places);

}  // namespace semisup
