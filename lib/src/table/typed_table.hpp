#pragma once

#include <cstddef>
#include <semisup/dataset.hpp>
#include <string>
#include <vector>

#include "table/dates.hpp"
#include "table/terms.hpp"

namespace semisup {

/// A column's values, before anything is learned from them.
struct TypedColumn {
  std::string name;
  /// Any but `gap`. Dates are numbers.
  ColumnKind kind = ColumnKind::number;
  /// As in Column.
  std::optional<DateOrder> dates{};
  std::string unit{};
  std::optional<double> gap_code{};

  /// Numbers and lists: which features of TypedTable::numbers are theirs.
  std::size_t first = 0;
  std::size_t width = 0;

  /// Categories: the different values in the order of their bytes, and each row's place among
  /// them. A gap is the empty value.
  std::vector<std::string> values{};
  std::vector<Code> codes{};

  TermBags bags{};

  /// As in Column.
  int first_year = spreadsheets_first_year;
  bool any_form = true;
};

/// What every source of tables is read into, and features are made from.
struct TypedTable {
  std::vector<TypedColumn> columns{};
  /// With NaN for a gap, and dense unless its source is sparse. It has all the rows, even if it has
  /// no features.
  Features numbers{};
  /// Rows with nothing in any cell, ascending. They keep their place, but nothing is learned
  /// from them.
  std::vector<std::size_t> blank_rows{};

  std::size_t rows() const { return numbers.rows(); }
};

}  // namespace semisup
