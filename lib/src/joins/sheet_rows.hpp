#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "joins/row_check.hpp"
#include "joins/shared_keys.hpp"
#include "joins/sheet_columns.hpp"

namespace semisup {

/// Finds the rows of the data that the lines of sheets stand for. A spreadsheet rewrites ids, and
/// the data may have been sorted since, so a line's check decides between its number and its id.
class SheetRows {
 public:
  /// It refers to the data.
  explicit SheetRows(const DataRows& data) : data_(data) {}

  /// Throws if there is none.
  std::size_t row_of(const Table& sheet, const SheetColumns& columns, const Row& line);

 private:
  /// Each row has two: the hash of its id, and that of its id and its check.
  using Entry = std::pair<std::uint64_t, std::size_t>;

  std::string check_of(std::size_t row);
  /// The only row with the line's id and, unless it is empty, this check.
  std::optional<std::size_t> find_by_id(const Table& sheet, const SheetColumns& columns,
                                        const Row& line, const std::string& check);

  const DataRows& data_;
  /// Each is filled when it is first needed.
  std::vector<RowCheck> checks_;
  std::optional<std::size_t> indexed_column_;
  std::vector<Entry> index_;
};

}  // namespace semisup
