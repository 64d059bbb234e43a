#include "formats/table_layout.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <set>
#include <span>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/further_headers.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

struct SampleRow {
  std::vector<std::string> cells;
  std::size_t line;

  std::size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
  bool has_number() const {
    return std::ranges::any_of(cells, [](const std::string& cell) {
      return read_number(cell, '.') || read_number(cell, ',');
    });
  }
};

/// The first rows that are not blank, as one delimiter splits them.
struct TableSample {
  char delimiter;
  std::vector<SampleRow> rows{};
  /// The most common number of cells, and the number of rows that have it.
  std::size_t width = 0;
  std::size_t regular = 0;
  /// What ended the sample early, perhaps only because the delimiter is wrong.
  std::exception_ptr error{};

  std::size_t support() const { return width > 1 ? regular : 0; }
};

TableSample sample_table(Grid& grid, char delimiter, std::size_t first_line) {
  constexpr std::size_t most_rows = 200;
  constexpr std::size_t most_bytes = 16'000'000;
  TableSample sample{delimiter};
  std::map<std::size_t, std::size_t> widths;
  try {
    grid.go_to(first_line);
    for (std::size_t bytes = 0; sample.rows.size() < most_rows && bytes < most_bytes;) {
      const Row* row = grid.next();
      if (row == nullptr) break;
      // Counted so that every delimiter gets about the same rows.
      for (const std::string_view cell : row->cells) bytes += 16 * (cell.size() + 1);
      if (row->blank() && sample.rows.empty() && bytes >= most_bytes) {
        fail("{} starts with a million blanks; give the table's line with {}", grid.name(),
             option("first_line"));
      }
      if (row->blank()) continue;
      sample.rows.push_back({row->texts(), row->place.line});
      // Aligned columns may be padded at the end of the line.
      if (delimiter == ' ' && row->cells.back().empty()) sample.rows.back().cells.pop_back();
      ++widths[sample.rows.back().cells.size()];
    }
  } catch (const DataError&) {
    sample.error = std::current_exception();
  }
  for (const auto& [width, count] : widths) {
    if (count >= sample.regular) std::tie(sample.width, sample.regular) = std::pair(width, count);
  }
  return sample;
}

/// Whether spaces part columns here, and not the words of one column.
bool spaces_part_columns(const TableSample& spaced) {
  if (spaced.support() == 0) return false;
  const SampleRow& first = spaced.rows.front();
  const SampleRow& last = spaced.rows.back();
  const auto is_number = [](const std::string& cell) { return read_number(cell, '.').has_value(); };
  // One word above sentences is a header, and one word above numbers a title.
  if (first.cells.size() == 1)
    return 2 * std::ranges::count_if(last.cells, is_number) >= std::ssize(last.cells) &&
           is_number(last.cells[0]);
  if (is_number(last.cells[0])) return true;
  const auto names_labels = [](const SampleRow& row) {
    return std::ranges::any_of(row.cells, is_label_name);
  };
  if (names_labels(first))
    return spaced.rows.size() > 1 && std::ranges::count_if(spaced.rows, names_labels) == 1;
  return spaced.regular == spaced.rows.size() && last.has_number();
}

/// Whether tabs part only some of the numbers, and spaces the others.
bool mixes_tabs_and_spaces(const TableSample& tabbed, const TableSample& spaced) {
  const auto is_number = [](const std::string& cell) { return parse_number(cell).has_value(); };
  return spaced.support() > 0 && spaced.regular == spaced.rows.size() &&
         (spaced.width > tabbed.width || spaced.regular > tabbed.regular) &&
         std::ranges::all_of(spaced.rows.back().cells, is_number);
}

/// The delimiter that gives the most rows of one width. A comma loses ties, as it may be a decimal
/// mark, and spaces are the last resort.
TableSample best_sample(InputFile& file, const ReadOptions& options,
                        std::string_view comment_marks) {
  const auto sample = [&](char delimiter) {
    TextGrid grid(file, delimiter, comment_marks);
    return sample_table(grid, delimiter, options.first_line.value_or(1));
  };
  TableSample best = sample(options.delimiter.value_or(','));
  if (options.delimiter) return best;
  for (const char delimiter : {'|', ';', '\t'}) {
    TableSample other = sample(delimiter);
    if (other.support() > 0 && other.support() >= best.support()) best = std::move(other);
  }
  if (best.support() > 0 && best.delimiter != '\t') return best;
  TableSample spaced = sample(' ');
  if (best.support() > 0) return mixes_tabs_and_spaces(best, spaced) ? spaced : best;
  return spaces_part_columns(spaced) ? spaced : best;
}

/// numpy.savetxt starts each line of its header with "# ", and writes only numbers below.
void unmark_numpy_header(TableSample& sample) {
  const auto body = std::ranges::find_if_not(
      sample.rows, [](const SampleRow& row) { return row.cells[0].starts_with('#'); });
  const auto is_number = [](const std::string& cell) {
    return cell == "nan" || parse_number(cell);
  };
  if (body == sample.rows.begin() || body == sample.rows.end() ||
      !std::ranges::all_of(body->cells, is_number)) {
    return;
  }
  std::vector<std::string>& header = (body - 1)->cells;
  if (header[0].starts_with("# ")) header[0].erase(0, 2);
  if (header[0] == "#" && header.size() == body->cells.size() + 1) header.erase(header.begin());
}

/// Whether the first row is a header that has no cell for the column of row names.
bool lacks_row_names(std::span<const SampleRow> rows) {
  const std::span<const SampleRow> body = rows.subspan(1);
  if (body.empty()) return false;
  std::set<std::string_view> names;
  for (const SampleRow& row : body) {
    const bool longer = row.cells.size() == rows[0].cells.size() + 1 && !row.cells.back().empty();
    if (!longer || !names.insert(row.cells[0]).second) return false;
  }
  return body.front().has_number() || !body.back().has_number();
}

/// A title has too few cells, or a spreadsheet has padded it with empty ones.
bool starts_with_title(std::span<const SampleRow> rows, std::size_t width, std::size_t filled) {
  if (rows.size() < 2) return false;
  const SampleRow& row = rows[0];
  if (row.filled() == 1 && !row.cells[0].empty() && filled > 1) return true;
  if (row.cells.size() >= width) return 2 * row.filled() <= filled && row.cells.back().empty();
  // A short header is a fault to report, unless something more like a header follows it.
  return !lacks_row_names(rows) && (2 * row.filled() <= filled || !rows[1].has_number());
}

/// Merged cells above the header name groups of columns, and leave empty ones between them.
bool starts_with_group_names(std::span<const SampleRow> rows, const ReadOptions& options) {
  const auto names_labels = [&](const SampleRow& row) {
    return options.label ? is_named_in(row.cells, *options.label)
                         : std::ranges::any_of(row.cells, is_label_name);
  };
  return rows.size() > 2 && std::count(rows[0].cells.begin() + 1, rows[0].cells.end(), "") > 0 &&
         !names_labels(rows[0]) && names_labels(rows[1]) && !rows[1].has_number() &&
         std::ranges::none_of(rows.subspan(2), names_labels);
}

TableLayout layout_of_sample(TableSample sample, const std::string& file,
                             const ReadOptions& options) {
  if (sample.rows.empty()) {
    if (sample.error) std::rethrow_exception(sample.error);
    fail("{} is empty", file);
  }
  if (options.header) unmark_numpy_header(sample);
  std::span<const SampleRow> rows = sample.rows;
  if (options.header && !options.first_line && sample.width > 1) {
    const std::size_t filled = std::ranges::max(rows, {}, &SampleRow::filled).filled();
    // A survey's header leaves a cell empty for each further choice of a question.
    const auto is_survey = [&] {
      return rows[0].cells.size() == sample.width && rows[0].filled() > 1 &&
             rows[1].cells[0].empty() && std::ranges::any_of(rows[1].cells, is_answer_kind);
    };
    while (starts_with_title(rows, sample.width, filled) && !is_survey()) rows = rows.subspan(1);
    if (starts_with_group_names(rows, options)) rows = rows.subspan(1);
  }
  TableLayout layout{sample.delimiter, rows[0].line, sample.rows.size() - rows.size(),
                     rows[0].cells};
  layout.has_row_names = options.header && lacks_row_names(rows);
  if (layout.has_row_names) layout.header.emplace(layout.header.begin());
  if (options.header && !layout.has_row_names) {
    std::vector<std::vector<std::string>> cells;
    std::ranges::transform(rows, std::back_inserter(cells), &SampleRow::cells);
    layout.further_headers = count_further_headers(cells, Blanks(options.missing));
  }
  return layout;
}

}  // namespace

TableLayout find_layout(InputFile& file, const ReadOptions& options,
                        std::string_view comment_marks) {
  return layout_of_sample(best_sample(file, options, comment_marks), file.name(), options);
}

TableLayout find_layout(Grid& grid, const ReadOptions& options) {
  return layout_of_sample(sample_table(grid, ',', options.first_line.value_or(1)), grid.name(),
                          options);
}

}  // namespace semisup
