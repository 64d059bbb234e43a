#include "joins/sheet_columns.hpp"

#include "bytes/utf8.hpp"

namespace semisup {

std::optional<SheetColumns> SheetColumns::of(const Table& table) {
  const std::optional<std::size_t> row = table.find("row");
  const std::optional<std::size_t> check = table.find("check");
  const std::optional<std::size_t> why = table.find("why");
  // One of these names alone may be a column of the user's.
  if (!row || (check ? 1 : 0) + (why ? 1 : 0) + (table.find("guess") ? 1 : 0) < 2) return {};
  return SheetColumns{*row, check, why};
}

bool SheetColumns::is_audit(const Row& line) const {
  return why && folded(line.text(*why)) == audit_mark;
}

}  // namespace semisup
