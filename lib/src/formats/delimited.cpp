#include <cmath>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/further_headers.hpp"
#include "formats/grid.hpp"
#include "formats/sources.hpp"
#include "formats/table_layout.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"
#include "table/held_rows.hpp"

namespace semisup {
namespace {

/// A spreadsheet names such a row in its first cell.
bool may_sum_up(const Row& row) {
  const std::string_view first = row.cells[0];
  return first.size() <= 12 && first.substr(0, 1).find_first_of("TtSsGgAaMm") == 0 &&
         is_among(first, {"total", "total:", "totals", "grand total", "sum", "mean", "average"});
}

class GridSource final : public Source {
 public:
  GridSource(std::unique_ptr<Grid> grid, TableLayout layout, bool has_header)
      : grid_(std::move(grid)), layout_(std::move(layout)), has_header_(has_header) {
    for (std::size_t i = 0; !has_header_ && i < layout_.header.size(); ++i) {
      layout_.header[i] = std::to_string(i + 1);
    }
  }

  const std::string& name() const override { return grid_->name(); }
  const TableLayout& layout() const override { return layout_; }
  double fraction_read() const override { return grid_->fraction_read(); }

  void for_each_row(const RowVisitor& visit, bool with_last_blanks) override {
    // Rows that may be totals wait until it is clear whether data follows them.
    HeldRows waiting;
    const auto visit_or_hold = [&](const Row& row) {
      constexpr std::size_t most_waiting = 10;
      const bool waits = may_sum_up(row) || (waiting.size() > 0 && row.blank());
      if (waiting.size() > (waits ? most_waiting : 0)) std::exchange(waiting, {}).for_each(visit);
      waits ? waiting.add(row) : visit(row);
    };
    for_each_written_row(visit_or_hold, with_last_blanks);
    waiting.for_each([&](const Row& row) {
      if (layout_.totals_line == 0 && may_sum_up(row) && sums_up(row))
        layout_.totals_line = row.place.line;
      if (layout_.totals_line == 0 || row.place.line < layout_.totals_line) visit(row);
    });
  }

 private:
  void for_each_written_row(const auto& visit, bool with_last_blanks) {
    const std::size_t width = layout_.header.size();
    // A header may end in delimiters that the rows leave off.
    std::size_t named = width;
    while (named > 1 && layout_.header[named - 1].empty()) --named;
    grid_->go_to(layout_.first_line);
    if (has_header_) grid_->next();
    Row blank{std::vector<std::string_view>(width)};
    std::size_t blanks = 0;
    std::size_t headers_left = layout_.further_headers;
    while (Row* row = grid_->next()) {
      if (headers_left > 0) {
        headers_left -= row->blank() ? 0 : 1;
        continue;
      }
      if (has_header_ && repeats_header(row->cells, layout_.header)) {
        headers_left = layout_.further_headers;
        continue;
      }
      if (!with_last_blanks && row->blank()) {
        // An empty line is a row only where rows have no delimiters.
        if ((row->cells.size() > 1 || width == 1) && blanks++ == 0) blank.place = row->place;
        continue;
      }
      for (; blanks > 0; --blanks, ++blank.place.line) visit(blank);
      while (row->cells.size() > width && row->cells.back().empty()) row->cells.pop_back();
      if (row->cells.size() >= named && row->cells.size() < width) row->cells.resize(width);
      if (row->cells.size() != width) {
        fail("{} has {}, but line {} has {}; {}", row->place.text(),
             count_of(row->cells.size(), "cell"), layout_.first_line, width,
             row->cells.size() > width ? "a cell that holds the delimiter needs quotes"
                                       : "an empty cell still needs its delimiter");
      }
      visit(*row);
    }
  }

  /// Whether one of its numbers is the sum or the mean of those above it.
  bool sums_up(const Row& last) {
    const auto number = [&](const Row& row, std::size_t column) {
      if (row.has_numbers(column)) return row.numbers[column][0];
      const std::string_view cell = row.cells[column];
      const char usual = layout_.delimiter == ';' ? ',' : '.';
      return read_number(cell, usual)
          .value_or(read_number(cell, usual == ',' ? '.' : ',').value_or(NAN));
    };
    std::vector<arma::running_stat<double>> columns(last.cells.size());
    const auto add = [&](const Row& row) {
      for (std::size_t i = 0; i < columns.size() && row.place.line < last.place.line; ++i) {
        if (const double value = number(row, i); !std::isnan(value)) columns[i](value);
      }
    };
    for_each_written_row(add, false);
    const bool is_mean = is_among(last.cells[0], {"mean", "average"});
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const double expected = columns[i].mean() * (is_mean ? 1 : columns[i].count());
      // The cells may be rounded.
      if (std::abs(number(last, i) - expected) < 1e-3 * std::abs(expected)) return true;
    }
    return false;
  }

  std::unique_ptr<Grid> grid_;
  TableLayout layout_;
  bool has_header_;
};

}  // namespace

std::unique_ptr<Source> grid_source(std::unique_ptr<Grid> grid, TableLayout layout,
                                    bool has_header) {
  return std::make_unique<GridSource>(std::move(grid), std::move(layout), has_header);
}

std::unique_ptr<Source> delimited_source(InputFile& file, const ReadOptions& options,
                                         std::string_view comment_marks) {
  TableLayout layout = find_layout(file, options, comment_marks);
  auto grid = std::make_unique<TextGrid>(file, layout.delimiter, comment_marks);
  return grid_source(std::move(grid), std::move(layout), options.header);
}

}  // namespace semisup
