#include "joins/sheet_labels.hpp"

#include <map>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace semisup {

std::optional<std::string> retyped_class(std::string_view name) {
  const std::optional<double> number = parse_number(name);
  if (!number) return {};
  std::string retyped = canonical(fmt::to_string(*number));
  return retyped != canonical(name) ? std::optional(std::move(retyped)) : std::nullopt;
}

void SheetLabels::add(std::size_t row, std::string text, const Place& place) {
  if (files_.empty() || files_.back() != place.file) files_.emplace_back(place.file);
  typed_.push_back({row, std::move(text), {files_.back(), place.line, place.unit}});
}

void SheetLabels::give_to(WrittenLabels& labels) const {
  // For a number, the other spellings that a spreadsheet turns into it.
  std::map<std::string, std::set<std::string>> origins;
  const auto add_origin = [&](std::string_view text) {
    if (const auto retyped = retyped_class(text)) origins[*retyped].emplace(text);
  };
  const Dictionary& others = labels.texts();
  for (std::size_t i = 0; i < others.size(); ++i) add_origin(others[i]);
  for (const Typed& label : typed_) add_origin(label.text);
  // Outside a sheet, the number is a class of its own.
  for (std::size_t i = 0; i < others.size(); ++i) origins.erase(canonical(others[i]));

  for (const auto& [row, text, place] : typed_) {
    const auto found = origins.find(canonical(text));
    if (found != origins.end() && found->second.size() > 1) {
      fail("{}: a spreadsheet may have made the label {} of any of {}; type the class as text",
           place.text(), excerpt(text), excerpts({found->second.begin(), found->second.end()}));
    }
    labels.add(row, found != origins.end() ? *found->second.begin() : text, place);
  }
}

}  // namespace semisup
