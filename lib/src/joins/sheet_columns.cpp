#include "joins/sheet_columns.hpp"

#include "bytes/utf8.hpp"
#include "table/column_names.hpp"

namespace semisup {

std::string name_in_sheet(const std::string& name) {
  const bool taken = is_label_name(name) || is_among(name, {"row", "check", "guess", "why"});
  return taken ? "input_" + name : name;
}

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
