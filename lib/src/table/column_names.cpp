#include "table/column_names.hpp"

#include <algorithm>
#include <cctype>

#include "bytes/utf8.hpp"

namespace semisup {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, folded(name)) > 0;
}

bool has_part_among(std::string_view name, std::initializer_list<std::string_view> parts) {
  const std::string lower = folded(name);
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

bool is_named_in(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names,
                             [&](std::string_view it) { return folded(it) == folded(name); });
}

bool is_label_name(std::string_view name) { return is_among(name, {"label", "class", "target"}); }

bool is_top_name(std::string_view name) {
  const std::size_t end = std::min(name.find_first_not_of("0123456789", 4), name.size());
  return name.starts_with("top_") && end > 4 &&
         (end == name.size() || name.substr(end) == "_confidence");
}

bool is_frame_index(std::string_view name) {
  return name.empty() || name.starts_with("Unnamed: ") || name.starts_with("__index_level_");
}

bool named_as_id(std::string_view name, bool is_first) {
  std::string lower = folded(name);
  if ((is_first && lower.empty()) || lower.starts_with("unnamed: 0") ||
      lower.starts_with("__index_level_"))
    return true;
  std::ranges::replace_if(lower, [](char c) { return c == '_' || c == '.' || c == '-'; }, ' ');
  const bool camel = name.size() > 2 && (name.ends_with("Id") || name.ends_with("ID")) &&
                     std::islower(static_cast<unsigned char>(name[name.size() - 3])) != 0;
  return camel || lower.ends_with(" id") || lower.starts_with("id ") ||
         is_among(lower, {"id", "rowid", "uid", "uuid", "rownames", "row names"});
}

}  // namespace semisup
