#include "files/sheet.hpp"

#include <algorithm>
#include <semisup/sheet.hpp>

#include <semisup/outputs.hpp>
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/csv_cell.hpp"
#include "joins/row_check.hpp"
#include "joins/sheet_columns.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

class SheetWriter {
 public:
  explicit SheetWriter(const Dataset& data) : data_(data), text_("row") {
    if (data.schema.id) add_input_name(*data.schema.id);
    for (std::size_t j = 0; j < data.header.size(); ++j) {
      if (data.header[j] == data.schema.label || data.header[j] == data.schema.id) continue;
      shown_.push_back(j);
      add_input_name(data.header[j]);
    }
    text_ += ",check,guess,why,label\n";
  }

  void add(std::size_t row, std::string_view guess, std::string_view why) {
    if (row >= data_.problem.labels.rows()) fail("the data has no row {}", row);
    text_ += std::to_string(data_.row_number(row));
    if (data_.schema.id) add_cell(data_.ids.at(row));
    for (const std::size_t j : shown_) add_cell(data_.cells.at(row)[j]);
    add_cell(RowCheck(data_, row).text());
    add_cell(guess);
    add_cell(why);
    text_ += ",\n";
  }

  const std::string& text() const { return text_; }

 private:
  void add_cell(std::string_view cell) { text_ += ',' + csv_cell(cell); }

  /// The sheet's own columns are found by name, so it is the input's that give way.
  void add_input_name(const std::string& name) {
    const std::string lower = folded(name);
    const bool taken = is_label_name(name) || lower == "row" || lower == "check" ||
                       lower == "guess" || lower == "why";
    add_cell(taken ? "input_" + name : name);
  }

  const Dataset& data_;
  std::string text_;
  std::vector<std::size_t> shown_;
};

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
  SheetWriter sheet(data);
  for (const Suggestion& suggestion : suggestions) {
    const std::size_t row = suggestion.row;
    const bool guessed =
        row < fit.probabilities.n_cols && !std::ranges::binary_search(fit.unreached, row);
    sheet.add(row, guessed ? data.schema.classes.at(fit.probabilities.col(row).index_max()) : "",
              why_suggested(suggestion, fit));
  }
  // A guess would sway the one who labels, and so flatter the estimate.
  for (const std::size_t row : audit) sheet.add(row, "", audit_mark);
  write_output(file, Output::sheet, sheet.text(), force);
}

}  // namespace semisup
