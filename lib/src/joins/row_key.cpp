#include "joins/row_key.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

std::uint64_t key_hash(std::string_view value) { return hash(std::string_view(canonical(value))); }

}  // namespace

void RowKey::add(std::string_view value) {
  const std::size_t row = rows_++;
  if (value.empty()) return;
  const std::uint64_t key = key_hash(value);
  if (!places_.emplace(key, row).second) repeats_.emplace(key, row);
}

std::optional<std::size_t> RowKey::find(std::string_view value) const {
  if (column_) {
    const auto found = places_.find(key_hash(value));
    return found != places_.end() ? std::optional(found->second) : std::nullopt;
  }
  const double number = parse_number(value).value_or(-1) - first_;
  if (number < 0 || number >= rows_ || number != std::floor(number)) return {};
  return number;
}

std::size_t RowKey::require(const Table& file, const Row& line, std::size_t column,
                            std::string_view hint) const {
  const std::string value = line.text(column);
  const std::optional<std::size_t> row = find(value);
  if (!row && column_)
    fail("{} is not in the data's column {}{}", file.sighting(line, column), excerpt(*column_),
         hint);
  if (!row)
    fail("{} is not a row number from {} to {}{}", file.sighting(line, column), first_,
         first_ + rows_ - 1, hint);
  if (const auto repeat = is_unique() ? repeats_.end() : repeats_.find(key_hash(value));
      repeat != repeats_.end()) {
    fail("{} names both row {} and row {}, so it cannot tell them apart",
         file.sighting(line, column), row_number(*row), row_number(repeat->second));
  }
  return *row;
}

}  // namespace semisup
