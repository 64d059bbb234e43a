#include "files/sheet.hpp"

#include <algorithm>
#include <map>
#include <semisup/outputs.hpp>
#include <semisup/sheet.hpp>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "files/table_writer.hpp"
#include "formats/sources.hpp"
#include "joins/row_check.hpp"
#include "joins/sheet_columns.hpp"
#include "joins/sheet_labels.hpp"

namespace semisup {
namespace {

bool holds_votes(const Schema& schema, const std::string& column) {
  return std::ranges::any_of(schema.sources, [&](const VoteSource& source) {
    return source.name == column || std::ranges::count(source.columns, column) > 0;
  });
}

struct SheetLine {
  std::size_t row;
  std::string guess;
  std::string why;
};

/// In delimited text, nothing keeps a spreadsheet from saving the class 1.10 as 1.1.
void check_classes_stay_apart(const std::filesystem::path& file,
                              const std::vector<std::string>& classes) {
  if (file == "-" || has_own_columns(format_of_name(file))) return;
  std::map<std::string, std::string> by_saved;
  for (const std::string& name : classes) {
    const auto [other, is_new] =
        by_saved.emplace(retyped_class(name).value_or(canonical(name)), name);
    if (is_new) continue;
    fail("in {}, a spreadsheet would make one class of {} and {}; end the sheet's name in .xlsx",
         file.string(), excerpt(other->second), excerpt(name));
  }
}

void write_sheet_lines(const std::filesystem::path& file, const Dataset& data,
                       const std::vector<SheetLine>& lines) {
  std::vector<OutputColumn> columns{{"row", OutputColumn::Typing::figures}};
  if (data.schema.id) columns.push_back(id_column(data));
  std::vector<std::size_t> shown;
  const std::vector<OutputColumn> inputs = input_columns(data);
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    if (data.header[j] == data.schema.label || data.header[j] == data.schema.id) continue;
    if (holds_votes(data.schema, data.header[j])) continue;  // they would sway the one who labels
    shown.push_back(j);
    columns.push_back(inputs[j]);
  }
  for (OutputColumn& column : std::span(columns).subspan(1))
    column.name = name_in_sheet(column.name);
  columns.insert(columns.end(), {{"check"}, {"guess"}, {"why"}, {"label"}});

  TableWriter sheet(file, Output::sheet, std::move(columns), {.threads = 1}, {},
                    data.schema.classes);
  sheet.write(lines.size(), [&](std::size_t line, TextList& cells) {
    const std::size_t row = lines[line].row;
    if (row >= data.problem.labels.rows()) fail("the data has no row {}", row);
    cells.push_back(std::to_string(data.row_number(row)));
    if (data.schema.id) cells.push_back(data.ids.at(row));
    for (const std::size_t j : shown) cells.push_back(data.cells.at(row)[j]);
    cells.push_back(RowCheck(data, row).text());
    cells.push_back(lines[line].guess);
    cells.push_back(lines[line].why);
    cells.push_back("");
  });
  sheet.commit();
}

}  // namespace

std::string why_suggested(const Suggestion& suggestion, const Fit& fit) {
  const std::string rows = count_of(suggestion.covers, "row");
  if (fit.probabilities.empty()) return "typical of " + rows;
  if (std::ranges::binary_search(fit.unfamiliar, suggestion.row)) {
    return "unlike all labeled rows, and stands for " + rows;
  }
  return fmt::format("{:.0f}% sure now, and stands for {}", 100 * (1 - suggestion.uncertainty),
                     rows);
}

void write_sheet(const std::filesystem::path& file, const Dataset& data, const Fit& fit,
                 const std::vector<Suggestion>& suggestions, const arma::uvec& audit, bool force) {
  if (!data.schema.columns.empty() && data.header.empty()) {
    fail<Error>("a sheet shows the table's cells, so read it with ReadOptions::keep_cells");
  }
  check_output(file, Output::sheet, force);
  check_classes_stay_apart(file, data.schema.classes);
  std::vector<SheetLine> lines;
  for (const Suggestion& suggestion : suggestions) {
    const std::size_t row = suggestion.row;
    const bool guessed =
        row < fit.probabilities.n_cols && !std::ranges::binary_search(fit.unreached, row);
    lines.push_back({row,
                     guessed ? data.schema.classes.at(fit.probabilities.col(row).index_max()) : "",
                     why_suggested(suggestion, fit)});
  }
  // A guess would sway the one who labels, and so flatter the estimate.
  for (const std::size_t row : audit) lines.push_back({row, "", std::string(audit_mark)});
  write_sheet_lines(file, data, lines);
}

}  // namespace semisup
