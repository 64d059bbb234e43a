#pragma once

#include <optional>
#include <semisup/dataset.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

/// A column to write. Its cells are given as text, and a format that has types stores each as
/// `typing` says, or as text where that would lose something.
struct OutputColumn {
  enum class Typing {
    text,
    /// Numbers, dates and truth values that read back with the same spelling; not 01, 1.10 or 2E2.
    exact,
    /// Measurements, whose spelling does not matter, and lists of them.
    numbers,
    lists,
    /// Numbers that semisup has spelled itself.
    figures,
  };

  std::string name;
  Typing typing = Typing::text;
  char decimal = '.';

  /// Nothing unless the cell is stored as a number.
  std::optional<double> number(std::string_view cell) const;
};

// Each is judged by the schema, and by the cells that the data holds. Codes are `exact` if all of
// them can be, and otherwise text.

/// One for each of Dataset::header.
std::vector<OutputColumn> input_columns(const Dataset& data);
OutputColumn id_column(const Dataset& data);
OutputColumn class_column(const Dataset& data);

}  // namespace semisup
