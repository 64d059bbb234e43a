#pragma once

#include <cstddef>
#include <optional>
#include <semisup/words.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

std::string_view trim(std::string_view text);

/// "a, b or c".
std::string list_of(const std::vector<std::string>& words, std::string_view conjunction);

}  // namespace semisup
