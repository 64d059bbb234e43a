#pragma once

#include <memory>
#include <optional>

#include "formats/row_reader.hpp"
#include "table/source.hpp"

namespace semisup {

/// Rows of cells as someone laid them out, in delimited text or a worksheet. Besides a table, they
/// may hold a title, blank rows and totals.
class Grid {
 public:
  virtual ~Grid() = default;

  virtual const std::string& name() const = 0;
  /// Lines count from 1.
  virtual void go_to(std::size_t line) = 0;
  /// Valid until the next call; null at the end.
  virtual Row* next() = 0;
  virtual double fraction_read() const = 0;
};

/// The file must outlive it. Lines that start with one of `comment_marks` are skipped.
class TextGrid final : public Grid {
 public:
  TextGrid(InputFile& file, char delimiter, std::string_view comment_marks)
      : file_(file), delimiter_(delimiter), comment_marks_(comment_marks) {}

  const std::string& name() const override { return file_.name(); }
  void go_to(std::size_t line) override { rows_.emplace(file_, delimiter_, line, comment_marks_); }
  Row* next() override { return rows_->next(); }
  double fraction_read() const override { return file_.fraction_read(); }

 private:
  InputFile& file_;
  char delimiter_;
  std::string comment_marks_;
  std::optional<RowReader> rows_;
};

/// The table that lies in the grid as the layout says.
std::unique_ptr<Source> grid_source(std::unique_ptr<Grid> grid, TableLayout layout,
                                    bool has_header);

}  // namespace semisup
