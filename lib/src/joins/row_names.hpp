#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "table/table.hpp"

namespace semisup {

/// Finds the row of the data that a cell of another file means.
class RowNames {
 public:
  /// By id. Throws if two rows share one.
  explicit RowNames(const std::vector<std::string>& ids);
  /// By number, from `first`. `hint` ends the message about a cell that is no such number.
  RowNames(std::size_t rows, std::string_view hint, std::size_t first = 0)
      : rows_(rows), first_(first), hint_(hint) {}

  /// Throws if there is none.
  std::size_t find(const Table& table, const Row& row, std::size_t column) const;

 private:
  std::size_t rows_ = 0;
  std::size_t first_ = 0;
  std::string_view hint_;
  std::unordered_map<std::string, std::size_t> by_id_;
};

}  // namespace semisup
