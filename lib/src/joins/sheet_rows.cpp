#include "joins/sheet_rows.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/training_rows.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

/// The same for an id and for what a spreadsheet makes of it: 7 of 007, and 1.23457E+11 of twelve
/// digits or more. With no check to confirm the row, all digits count.
std::uint64_t sheet_id_hash(std::string_view id, bool has_check) {
  const std::optional<double> number = parse_number(id);
  if (!number || (!has_check && *number >= 1e15)) return hash(std::string_view(canonical(id)));
  const int digits = has_check && *number >= 1e11 ? 6 : 15;
  return hash(std::string_view(fmt::format("{:.{}g}", *number, digits)));
}

}  // namespace

std::size_t SheetRows::row_of(const Table& sheet, const SheetColumns& columns, const Row& line) {
  const std::string check = columns.check ? folded(line.text(*columns.check)) : "";
  const RowKey numbers(data_.count);
  const std::optional<std::size_t> numbered = numbers.find(line.text(columns.row));
  if (numbered && !check.empty() && check == check_of(*numbered)) return *numbered;
  if (const std::optional<std::size_t> row = find_by_id(sheet, columns, line, check)) return *row;
  const std::size_t row =
      numbers.require(sheet, line, columns.row, "; was the sheet made from other data?");
  if (check.empty()) return row;
  fail(
      "{}: the sheet was made from other data, or row {} has changed since; if it is still the "
      "same row, clear this line's check",
      line.place.text(), row_number(row));
}

std::string SheetRows::check_of(std::size_t row) {
  if (data_.table == nullptr) return RowCheck(data_.select({row}), 0).text();
  if (checks_.empty()) {
    data_.table->for_each_row(
        [&](const Row& own) { checks_.emplace_back(*data_.table, own, data_.label); });
    checks_.resize(data_.count);
  }
  return checks_[row].text();
}

std::optional<std::size_t> SheetRows::find_by_id(const Table& sheet, const SheetColumns& columns,
                                                 const Row& line, const std::string& check) {
  if (data_.table == nullptr) return {};
  std::optional<std::size_t> column = data_.id;
  // A frame's id is not known here, but a sheet shows it right after the row's number.
  if (!column && !check.empty() && columns.row + 1 < sheet.names().size())
    column = data_.table->find(sheet.names()[columns.row + 1]);
  if (!column) return {};
  const std::string& name = data_.table->names()[*column];
  const std::optional<std::size_t> shown = sheet.find(name_in_sheet(name));
  if (!shown || line.text(*shown).empty()) return {};

  const auto key_of = [](const std::string& id, std::string_view own_check) {
    return hash(own_check, sheet_id_hash(id, !own_check.empty()));
  };
  if (indexed_column_ != column) {
    require_memory(2.0 * sizeof(Entry) * data_.count, "finding a sheet's rows by their ids",
                   "keep the rows in the order that the sheet was made from");
    indexed_column_ = column;
    index_.clear();
    data_.table->for_each_row([&](const Row& row) {
      const std::size_t place = index_.size() / 2;
      const std::string id = row.text(*column);
      index_.emplace_back(key_of(id, ""), place);
      index_.emplace_back(key_of(id, RowCheck(*data_.table, row, data_.label).text()), place);
    });
    std::ranges::sort(index_);
  }
  const auto found =
      std::ranges::equal_range(index_, key_of(line.text(*shown), check), {}, &Entry::first);
  return found.size() == 1 ? std::optional(found[0].second) : std::nullopt;
}

}  // namespace semisup
