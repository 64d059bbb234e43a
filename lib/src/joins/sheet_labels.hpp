#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "joins/written_labels.hpp"

namespace semisup {

/// What a spreadsheet saves for a class that it takes for a number: 1 for 01, and 1.1 for 1.10.
/// Nothing if that is still the same class.
std::optional<std::string> retyped_class(std::string_view name);

/// The labels in sheets. They wait until all others are known, so that a class which a spreadsheet
/// has retyped gets its spelling back.
class SheetLabels {
 public:
  void add(std::size_t row, std::string text, const Place& place);
  /// Throws if a label could stand for two classes.
  void give_to(WrittenLabels& labels) const;

 private:
  struct Typed {
    std::size_t row;
    std::string text;
    Place place;
  };

  std::vector<Typed> typed_;
  /// The places refer to these.
  std::deque<std::string> files_;
};

}  // namespace semisup
