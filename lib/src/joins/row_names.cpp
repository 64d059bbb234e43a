#include "joins/row_names.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "table/cell_text.hpp"

namespace semisup {

RowNames::RowNames(const std::vector<std::string>& ids) {
  for (std::size_t row = 0; row < ids.size(); ++row) {
    if (ids[row].empty()) continue;
    const auto [entry, added] = by_id_.emplace(canonical(ids[row]), row);
    if (added) continue;
    fail("the id {} names both row {} and row {}, so another file cannot tell them apart",
         excerpt(entry->first), entry->second, row);
  }
}

std::size_t RowNames::find(const Table& table, const Row& row, std::size_t column) const {
  const std::string text = row.text(column);
  if (rows_ == 0) {
    const auto found = by_id_.find(canonical(text));
    if (found != by_id_.end()) return found->second;
    fail("{} is not the id of any row", table.sighting(row, column));
  }
  const double number = parse_number(text).value_or(-1) - first_;
  if (number >= 0 && number < rows_ && number == std::floor(number)) return number;
  fail("{} is not a row number from {} to {}{}", table.sighting(row, column), first_,
       first_ + rows_ - 1, hint_);
}

}  // namespace semisup
