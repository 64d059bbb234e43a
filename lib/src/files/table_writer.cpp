#include "files/table_writer.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "files/outputs.hpp"
#include "formats/csv_cell.hpp"
#include "formats/sources.hpp"
#include "formats/workbook_values.hpp"
#include "formats/workbook_writer.hpp"
#include "table/cell_text.hpp"
#include "table/table.hpp"

namespace semisup {
namespace {

using Typing = OutputColumn::Typing;

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_value(const OutputColumn& column, std::string_view cell) {
  if (cell.empty()) return "null";
  if (const std::optional<double> number = column.number(cell))
    return column.typing == Typing::figures ? std::string(cell) : fmt::to_string(*number);
  if (column.typing == Typing::exact && (cell == "true" || cell == "false"))
    return std::string(cell);
  std::vector<double> list;
  if (column.typing != Typing::lists || !read_list(cell, list)) return json_string(cell);
  std::string text = "[";
  for (const double item : list) {
    if (text.size() > 1) text += ',';
    text += std::isnan(item) ? "null" : fmt::to_string(item);
  }
  return text + ']';
}

WorkbookWriter::Value workbook_value(const OutputColumn& column, std::string_view cell) {
  if (const std::optional<double> number = column.number(cell)) return *number;
  if (column.typing != Typing::exact) return cell;
  if (cell == "TRUE" || cell == "FALSE") return cell == "TRUE";
  if (const std::optional<double> serial = serial_of_date(cell))
    return WorkbookWriter::Date{*serial, cell.find(':') != std::string_view::npos};
  return cell;
}

std::vector<std::string> header_of(const std::vector<OutputColumn>& columns) {
  std::vector<std::string> header;
  std::ranges::transform(columns, std::back_inserter(header), &OutputColumn::name);
  return header;
}

}  // namespace

TableWriter::TableWriter(const std::filesystem::path& file, Output kind,
                         std::vector<OutputColumn> columns, Context context, const Team& team,
                         const std::vector<std::string>& choices)
    : file_(file, kind, team),
      columns_(std::move(columns)),
      context_(std::move(context)),
      delimiter_(delimiter_for(file)) {
  const Format format = format_of_name(file);
  if (format == Format::xlsx) {
    if (team.size() > 1) fail<OptionError>("several processes cannot write one workbook; use CSV");
    workbook_ = std::make_unique<WorkbookWriter>(
        file, header_of(columns_), kind == Output::sheet ? std::optional(choices) : std::nullopt);
  } else if (format == Format::json_lines) {
    start_json_lines();
  } else if (team.rank() == 0) {
    // Without a byte-order mark, Excel reads and saves a file in a local code page.
    start_delimited(kind == Output::sheet && file != "-");
  }
}

TableWriter::~TableWriter() = default;

void TableWriter::start_delimited(bool with_mark) {
  std::string header(with_mark ? byte_order_mark : "");
  for (const OutputColumn& column : columns_) header += csv_cell(column.name) + delimiter_;
  header.back() = '\n';
  file_.write(header);
}

void TableWriter::start_json_lines() {
  const std::vector<std::string> header = header_of(columns_);
  const std::vector<std::string> names = distinct_names(header);
  for (std::size_t j = 0; j < names.size(); ++j) {
    // An unnamed first column is an index, and stays so.
    const bool unnamed = j == 0 && header[0].empty();
    keys_.push_back((j == 0 ? "{" : ",") + json_string(unnamed ? "" : names[j]) + ':');
  }
}

void TableWriter::write(std::size_t rows, const Fill& fill) {
  const Blocks blocks{rows, 32'768 / columns_.size() + 1};
  parallel_in_order(context_, blocks.count(), [&](std::size_t i) -> std::function<void()> {
    TextList cells;
    for (std::size_t row = blocks[i].begin; row < blocks[i].end; ++row) fill(row, cells);
    if (cells.size() != blocks[i].size() * columns_.size())
      fail("the rows do not have one cell for each column");
    if (workbook_) return [this, held = std::move(cells)] { add_to_workbook(held); };
    return [this, lines = keys_.empty() ? delimited_lines(cells) : json_lines(cells)] {
      file_.write(lines);
    };
  });
}

std::string TableWriter::delimited_lines(const TextList& cells) const {
  std::string text;
  text.reserve(cells.bytes() + cells.size());
  for (std::size_t i = 0; i < cells.size();) {
    for (const OutputColumn& column : columns_) {
      const std::string_view cell = cells[i++];
      (column.typing == Typing::figures ? text += cell : text += csv_cell(cell)) += delimiter_;
    }
    text.back() = '\n';
  }
  return text;
}

std::string TableWriter::json_lines(const TextList& cells) const {
  std::string text;
  for (std::size_t i = 0; i < cells.size(); text += "}\n") {
    for (std::size_t j = 0; j < columns_.size(); ++j)
      (text += keys_[j]) += json_value(columns_[j], cells[i++]);
  }
  return text;
}

void TableWriter::add_to_workbook(const TextList& cells) {
  std::vector<WorkbookWriter::Value> values(columns_.size());
  for (std::size_t i = 0; i < cells.size(); workbook_->add_row(values)) {
    for (std::size_t j = 0; j < columns_.size(); ++j)
      values[j] = workbook_value(columns_[j], cells[i++]);
  }
}

void TableWriter::commit() {
  if (workbook_) file_.write(workbook_->finish());
  check_stop(context_);
  file_.commit();
}

}  // namespace semisup
