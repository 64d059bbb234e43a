#pragma once

#include <cstdint>
#include <semisup/features.hpp>
#include <string>
#include <string_view>

#include "table/table.hpp"

namespace semisup {

/// A digest of a row's cells, by which a sheet shows that it was made from this data. It is blind
/// to the order of the columns, to gaps, to letter case and to how a number is spelled.
class RowCheck {
 public:
  RowCheck() = default;
  /// Of all cells but the label.
  RowCheck(const Table& table, const Row& row, std::optional<std::size_t> label);
  /// Of data that is not a table.
  RowCheck(const Features& features, std::size_t row);
  /// Of the kept cells if there are any, and otherwise of the features.
  RowCheck(const Dataset& data, std::size_t row);

  /// Consonants, which no spreadsheet takes for a number or a date.
  std::string text() const;

 private:
  void add(std::string_view column, std::string_view cell);
  void add(std::uint64_t column, double number);

  std::uint64_t sum_ = 0;
};

}  // namespace semisup
