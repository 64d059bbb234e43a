#include "joins/row_check.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "explanation/cells.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"

namespace semisup {

RowCheck::RowCheck(const Table& table, const Row& row, std::optional<std::size_t> label) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (i != label) add(table.header()[i], row.text(i));
  }
}

RowCheck::RowCheck(const Features& features, std::size_t row) {
  for (const auto& [feature, value] : entries_of(features, row)) add(feature, value);
}

RowCheck::RowCheck(const Dataset& data, std::size_t row) {
  if (data.header.empty()) *this = RowCheck(data.problem.features, row);
  for (std::size_t j = 0; j < data.header.size(); ++j) {
    if (data.header[j] != data.schema.label) add(data.header[j], data.cells.at(row).at(j));
  }
}

void RowCheck::add(std::string_view column, std::string_view cell) {
  static const Blanks blanks({});
  if (is_frame_index(column) || blanks.is_usual(cell)) return;
  const std::uint64_t seed = hash(column);
  if (const std::optional<double> number = parse_number(cell)) return add(seed, *number);
  sum_ += hash(std::string_view(folded(cell)), seed);
}

void RowCheck::add(std::uint64_t column, double number) {
  if (std::isnan(number)) return;
  // Programs differ in a number's last digits.
  sum_ += hash(std::string_view(fmt::format("{:.10g}", number)), column);
}

std::string RowCheck::text() const {
  constexpr std::string_view letters = "bcdfghjkmnpqrstvwxz";
  std::string text;
  for (std::uint64_t rest = sum_; text.size() < 6; rest /= letters.size())
    text += letters[rest % letters.size()];
  return text;
}

}  // namespace semisup
