#pragma once

#include <fmt/format.h>

#include <semisup/remark.hpp>
#include <string_view>
#include <utility>

namespace semisup {

/// Each stands in the words of a remark or an error for what a front end must still spell or
/// renumber. Options have the names of their C++ members.
///
///     fail("{} holds no labels; give them with {}", file, option("label_files"));
std::string option(std::string_view name, std::string_view value = {});
std::string row_number(std::size_t row);

template <class... Arguments>
Remark remark(Topic topic, fmt::format_string<Arguments...> words, Arguments&&... arguments) {
  return {topic, fmt::format(words, std::forward<Arguments>(arguments)...)};
}

/// The text of each.
std::vector<std::string> texts_of(const Remarks& remarks, const Spelling& spelling = {});

}  // namespace semisup
