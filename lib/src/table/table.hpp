#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "table/held_rows.hpp"

namespace semisup {

/// An unnamed column is "column 3", and a second "x" is "x.1".
std::vector<std::string> distinct_names(const std::vector<std::string>& header);

/// The rows of one or more sources, whose columns are joined by name.
class Table {
 public:
  explicit Table(Sources sources);
  explicit Table(std::unique_ptr<Source> source);

  /// The same table with only these of its rows, which must outlive the result.
  Table part(const HeldRows& rows) const;

  /// The first source's.
  const std::string& file() const { return sources_[0]->name(); }
  const TableLayout& layout() const { return sources_[0]->layout(); }

  /// As from distinct_names().
  const std::vector<std::string>& names() const { return names_; }
  /// The header's own cells.
  const std::vector<std::string>& header() const { return header_; }
  CellType type(std::size_t column) const { return types_[column]; }

  /// The column with this name, or else with this name in another letter case.
  std::optional<std::size_t> find(std::string_view name) const;
  /// Throws if there is none, naming the option that asked for it.
  std::size_t require(std::string_view name, std::string_view asker) const;
  /// The column with this name or, if it has a * for any text, all that match. Throws if none does.
  std::vector<std::size_t> matching(std::string_view pattern, std::string_view asker) const;
  /// Whether a source has left out a column of this name.
  bool is_unreadable(std::string_view name) const;
  /// Throws if a source lacks the column. Its cells there are empty.
  void require_in_all(std::size_t column) const;

  /// The options, with each source's TableLayout::literal.
  ReadOptions with_own_values(ReadOptions options) const;

  /// As Source::for_each_row.
  void for_each_row(const RowVisitor& visit, bool with_last_blanks = false);
  double fraction_read() const;
  /// During for_each_row: whether the row's own source has the column.
  bool row_has(std::size_t column) const;
  /// After for_each_row: the places of the rows of totals, which it has left out.
  std::vector<std::string> totals() const;

  /// "data.csv, line 7, column 'mass': 'heavy'".
  std::string sighting(const Row& row, std::size_t column) const;

 private:
  void add(std::unique_ptr<Source> source);

  std::vector<std::shared_ptr<Source>> sources_;
  const HeldRows* held_ = nullptr;
  /// For each source, the table's column for each of its own.
  std::vector<std::vector<std::size_t>> places_;
  std::vector<std::string> header_;
  std::vector<std::string> names_;
  std::vector<CellType> types_;
  /// For each column, how many sources have it.
  std::vector<std::size_t> holders_;
  std::unordered_map<std::string, std::size_t> by_name_;
  std::unordered_map<std::string, std::size_t> by_loose_name_;
  std::size_t current_ = 0;
};

}  // namespace semisup
