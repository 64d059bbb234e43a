#include "table/held_rows.hpp"

#include <algorithm>

namespace semisup {

void HeldRows::add(const Row& row, std::size_t skipped) {
  rows_.push_back({row.place, skipped, !row.numbers.empty(), row.listed != nullptr});
  width_ = row.cells.size();
  if (row.listed != nullptr) {
    listed_.push_back(row.listed->size());
    listed_.insert(listed_.end(), row.listed->begin(), row.listed->end());
    for (const std::size_t column : *row.listed) cells_.push_back(row.cells[column]);
    return;
  }
  for (const std::string_view cell : row.cells) cells_.push_back(cell);
  for (const std::span<const double> list : row.numbers) {
    numbers_.insert(numbers_.end(), list.begin(), list.end());
    lengths_.push_back(list.size());
  }
}

void HeldRows::for_each(const RowVisitor& visit) const {
  if (rows_.empty()) return;
  Row row{std::vector<std::string_view>(width_), {}};
  std::vector<std::size_t> listed;
  auto next_listed = listed_.begin();
  std::size_t next_cell = 0;
  auto length = lengths_.begin();
  const double* number = numbers_.data();
  for (const Held& held : rows_) {
    row.place = held.place;
    row.skipped = held.skipped;
    if (held.is_sparse) {
      if (row.listed == nullptr) std::ranges::fill(row.cells, "0");
      for (const std::size_t column : listed) row.cells[column] = "0";
      const std::size_t count = *next_listed++;
      listed.assign(next_listed, next_listed + count);
      next_listed += count;
      for (const std::size_t column : listed) row.cells[column] = cells_[next_cell++];
    } else {
      for (std::string_view& cell : row.cells) cell = cells_[next_cell++];
    }
    row.listed = held.is_sparse ? &listed : nullptr;
    row.numbers.resize(held.has_numbers ? row.cells.size() : 0);
    for (std::span<const double>& list : row.numbers) {
      list = {number, *length++};
      number += list.size();
    }
    visit(row);
  }
}

}  // namespace semisup
