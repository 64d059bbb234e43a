#include "files/output_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/text.hpp"
#include "formats/workbook_values.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

/// Makes it `exact` if that suits each of so many cells.
void type_exactly(OutputColumn& column, std::size_t count,
                  const std::function<std::string_view(std::size_t)>& cell) {
  const Blanks blanks({});
  column.typing = OutputColumn::Typing::exact;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view text = cell(i);
    if (blanks.is_usual(text) || column.number(text) || serial_of_date(text) ||
        is_among(text, {"true", "false"})) {
      continue;
    }
    column.typing = OutputColumn::Typing::text;
    return;
  }
}

OutputColumn column_of_codes(std::string name, const std::vector<std::string>& codes,
                             bool is_text) {
  OutputColumn column{std::move(name)};
  if (!is_text)
    type_exactly(column, codes.size(), [&](std::size_t i) -> std::string_view { return codes[i]; });
  return column;
}

bool is_stored_as_text(const Dataset& data, const std::string& column) {
  return std::ranges::count(data.text_columns, column) > 0;
}

}  // namespace

std::optional<double> OutputColumn::number(std::string_view cell) const {
  if (typing == Typing::text) return {};
  if (typing == Typing::figures) return parse_number(cell);
  // A spreadsheet keeps 15 digits.
  const std::size_t digits = leading_digits(cell.substr(cell.starts_with('-') ? 1 : 0));
  const bool is_code = digits > 15 || (digits > 1 && cell.starts_with('0'));
  if (is_code || cell.find_first_not_of("0123456789+-.,eE") != std::string_view::npos) return {};
  const std::optional<double> value = read_number(cell, decimal);
  if (!value || typing != Typing::exact) return value;
  const bool keeps_spelling = fmt::format("{:.15g}", *value) == cell && cell != "-0";
  return keeps_spelling && fmt::to_string(*value) == cell ? value : std::nullopt;
}

OutputColumn id_column(const Dataset& data) {
  return column_of_codes(*data.schema.id, data.ids, is_stored_as_text(data, *data.schema.id));
}

OutputColumn class_column(const Dataset& data) {
  return column_of_codes("", data.schema.classes,
                         data.schema.label && is_stored_as_text(data, *data.schema.label));
}

std::vector<OutputColumn> input_columns(const Dataset& data) {
  std::map<std::string_view, const Column*> features;
  for (const Column& column : data.schema.columns) features[column.name] = &column;
  std::vector<OutputColumn> columns;
  for (std::size_t j = 0; j < data.header.size(); ++j) {
    OutputColumn& column = columns.emplace_back(
        OutputColumn{.name = data.header[j], .decimal = data.schema.decimal.value_or('.')});
    if (is_stored_as_text(data, column.name)) continue;
    // Of several columns with one name, the first is the schema's.
    const auto found = features.extract(data.header[j]);
    const ColumnKind kind =
        found && !found.mapped()->dates ? found.mapped()->kind() : ColumnKind::category;
    if (kind == ColumnKind::number) column.typing = OutputColumn::Typing::numbers;
    if (kind == ColumnKind::embedding) column.typing = OutputColumn::Typing::lists;
    if (kind != ColumnKind::category) continue;
    type_exactly(column, data.cells.size(),
                 [&](std::size_t row) -> std::string_view { return data.cells[row].at(j); });
  }
  return columns;
}

}  // namespace semisup
