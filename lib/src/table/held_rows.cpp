#include "table/held_rows.hpp"

namespace semisup {

void HeldRows::add(const Row& row, std::size_t skipped) {
  rows_.push_back({row.place, skipped, !row.numbers.empty()});
  for (const std::string_view cell : row.cells) cells_.push_back(cell);
  for (const std::span<const double> list : row.numbers) {
    numbers_.insert(numbers_.end(), list.begin(), list.end());
    lengths_.push_back(list.size());
  }
}

void HeldRows::for_each(const RowVisitor& visit) const {
  if (rows_.empty()) return;
  Row row{std::vector<std::string_view>(cells_.size() / rows_.size()), {}};
  std::size_t next_cell = 0;
  auto length = lengths_.begin();
  const double* number = numbers_.data();
  for (const Held& held : rows_) {
    row.place = held.place;
    row.skipped = held.skipped;
    for (std::string_view& cell : row.cells) cell = cells_[next_cell++];
    row.numbers.resize(held.has_numbers ? row.cells.size() : 0);
    for (std::span<const double>& list : row.numbers) {
      list = {number, *length++};
      number += list.size();
    }
    visit(row);
  }
}

}  // namespace semisup
