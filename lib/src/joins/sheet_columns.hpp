#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "table/table.hpp"

namespace semisup {

/// In the column `why`, of a row that was drawn at random.
inline constexpr std::string_view audit_mark = "audit";

/// The sheet's own columns are found by name, so the data's give way, with the prefix input_.
std::string name_in_sheet(const std::string& name);

/// Where a sheet's own columns are in a table that is read back.
struct SheetColumns {
  std::size_t row;
  /// The user may have deleted one of these.
  std::optional<std::size_t> check;
  std::optional<std::size_t> why;

  /// Unset if the table is no sheet.
  static std::optional<SheetColumns> of(const Table& table);

  bool is_audit(const Row& line) const;
};

}  // namespace semisup
