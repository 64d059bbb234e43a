#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "table/table.hpp"

namespace semisup {

/// That by which another file names the data's rows: their numbers, or their values in a column.
class RowKey {
 public:
  /// The numbers of so many rows, from `first`.
  explicit RowKey(std::size_t rows, std::size_t first = 0) : rows_(rows), first_(first) {}
  /// The values of a column, which add() then gives row by row.
  explicit RowKey(std::string column) : column_(std::move(column)) {}

  void add(std::string_view value);
  bool is_unique() const { return repeats_.empty(); }

  /// The first row that has this value.
  std::optional<std::size_t> find(std::string_view value) const;
  /// The row that a cell of another file names. Throws if there is none, ending the message with
  /// `hint`, or more than one.
  std::size_t require(const Table& file, const Row& line, std::size_t column,
                      std::string_view hint = {}) const;

 private:
  std::optional<std::string> column_;
  std::size_t rows_ = 0;
  std::size_t first_ = 0;
  /// The first and the second row of each value's hash.
  std::unordered_map<std::uint64_t, std::size_t> places_;
  std::unordered_map<std::uint64_t, std::size_t> repeats_;
};

}  // namespace semisup
