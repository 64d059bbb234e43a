#include "formats/worksheet.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "formats/csv_cell.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

/// As ==, which GCC does not inline here.
template <std::size_t size>
bool is_element(std::string_view element, const char (&name)[size]) {
  return element.size() == size - 1 && std::memcmp(element.data(), name, element.size()) == 0;
}

/// Gathers the text in the elements <v> and <t>. That of a string may come in several runs.
class CellContent : public XmlVisitor {
 public:
  explicit CellContent(XmlPackage& package) : package_(package) {}

  void open(std::string_view element, XmlAttributes /*attributes*/) override {
    // A Japanese string is followed by how to say it.
    if (is_element(element, "rPh")) phonetic_ = true;
    gathering_ = !phonetic_ && (is_element(element, "v") || is_element(element, "t"));
  }

  void close(std::string_view element) override {
    if (is_element(element, "rPh")) phonetic_ = false;
    gathering_ = false;
  }

  void text(std::string_view piece) override {
    if (gathering_) content_ += piece;
    if (content_.size() <= max_cell_bytes) return;
    fail("{} has a cell that is longer than the limit, {} bytes", package_.name(), max_cell_bytes);
  }

 protected:
  void add_content(TextList& texts) const {
    // A CSV file that was saved as a workbook keeps its guards.
    texts.push_back(without_formula_guard(strip_spaces(workbook_unescaped(content_))));
  }

  /// Refuses, now and then, to hold more than fits. A list doubles as it grows.
  void check_memory(std::size_t bytes) {
    constexpr std::size_t step = 16'000'000;
    if (bytes < checked_bytes_ + step) return;
    checked_bytes_ = bytes;
    require_memory(3.0 * bytes, "reading " + package_.name(), "save the worksheet as CSV");
  }

  XmlPackage& package_;
  std::string content_;

 private:
  bool gathering_ = false;
  bool phonetic_ = false;
  std::size_t checked_bytes_ = 0;
};

std::size_t held_bytes(const TextList& texts) {
  return texts.bytes() + sizeof(std::size_t) * texts.size();
}

struct SharedStrings final : CellContent {
  using CellContent::CellContent;

  TextList strings;

  void close(std::string_view element) override {
    CellContent::close(element);
    if (element != "si") return;
    add_content(strings);
    content_.clear();
    check_memory(held_bytes(strings));
  }
};

/// The cells that are not empty, row by row.
struct StoredCells {
  struct Cell {
    std::uint32_t line;
    std::uint16_t column;
    bool is_text;
    /// Of a text, its place in `texts`.
    double number;
  };

  std::deque<Cell> cells;
  TextList texts;
};

class WorksheetParser final : public CellContent {
 public:
  WorksheetParser(XmlPackage& package, WorkbookTables tables)
      : CellContent(package),
        styles_(std::move(tables.styles)),
        since_1904_(tables.since_1904),
        shared_(tables.strings.size()),
        stored_{.texts = std::move(tables.strings)} {}

  void open(std::string_view element, XmlAttributes attributes) override {
    CellContent::open(element, attributes);
    if (is_element(element, "sheetData")) in_rows_ = true;
    if (!in_rows_) return;
    if (is_element(element, "c")) open_cell(attributes);
    if (is_element(element, "f")) has_formula_ = true;
    if (is_element(element, "row")) open_row(attributes["r"]);
  }

  void close(std::string_view element) override {
    CellContent::close(element);
    if (is_element(element, "sheetData")) in_rows_ = false;
    if (in_rows_ && is_element(element, "c")) close_cell();
  }

  StoredCells finish() && { return std::move(stored_); }

 private:
  enum class Stored { number, shared_string, truth, formula_text, other_text };

  static Stored stored_as(std::string_view type) {
    if (type == "n") return Stored::number;
    if (type == "s") return Stored::shared_string;
    if (type == "b") return Stored::truth;
    return type == "str" ? Stored::formula_text : Stored::other_text;
  }

  /// 28 for AB7.
  static std::size_t column_of_place(const char* place) {
    std::size_t column = 0;
    for (; *place >= 'A' && *place <= 'Z' && column <= worksheet_columns; ++place)
      column = 26 * column + (*place - 'A' + 1);
    return column;
  }

  // A row or a cell that gives no place follows the one before it.

  void open_row(std::string_view place) {
    const std::size_t line = place.empty() ? line_ + 1 : parse_count(place).value_or(0);
    if (line <= line_ || line > worksheet_rows)
      package_.fail_damaged(fmt::format("the row after row {} is out of place", line_));
    line_ = line;
    column_ = 0;
  }

  void open_cell(XmlAttributes attributes) {
    std::size_t column = 0;
    std::size_t style = 0;
    type_ = Stored::number;
    // One pass, since this is the reader's inner loop.
    for (const char** pair = attributes.names_and_values; *pair != nullptr; pair += 2) {
      const char name = pair[0][1] == '\0' ? pair[0][0] : '\0';
      if (name == 'r') column = column_of_place(pair[1]);
      if (name == 's') style = parse_count(pair[1]).value_or(0);
      if (name == 't') type_ = stored_as(pair[1]);
    }
    if (column == 0) column = column_ + 1;
    if (line_ == 0 || column <= column_ || column > worksheet_columns)
      package_.fail_damaged(fmt::format("a cell of row {} is out of place", line_));
    column_ = column;
    style_ = style < styles_.size() ? styles_[style] : NumberStyle{};
    has_formula_ = false;
    content_.clear();
  }

  void close_cell() {
    if (content_.empty()) {
      if (!has_formula_ || type_ == Stored::formula_text) return;
      fail(
          "{}, cell {}{}: the formula has no stored value; open the file in a spreadsheet program, "
          "and save "
          "it",
          package_.name(), column_letters(column_), line_);
    }
    if (type_ == Stored::number) {
      add_number();
    } else if (type_ == Stored::shared_string) {
      const std::size_t index = parse_count(trim(content_)).value_or(shared_);
      if (index >= shared_) package_.fail_damaged("a cell refers to a text that it lacks");
      package_.count_unpacked(stored_.texts[index].size());
      add_text_at(index);
    } else if (type_ == Stored::truth) {
      add_text(content_ == "0" || content_ == "false" ? "FALSE" : "TRUE");
    } else {
      add_content(stored_.texts);
      add_text_at(stored_.texts.size() - 1);
    }
    check_memory(held_bytes(stored_.texts) + sizeof(StoredCells::Cell) * stored_.cells.size());
  }

  void add_number() {
    const std::string_view text = content_.front() > ' ' && content_.back() > ' '
                                      ? std::string_view(content_)
                                      : trim(content_);
    const std::optional<double> number = parse_number(text);
    // Such a whole number is an id, and only text keeps all its digits.
    if (!number || (text.size() > 15 && leading_digits(text) == text.size())) return add_text(text);
    if (style_.kind == NumberStyle::duration)
      return add_cell(false, std::round(*number * 86'400'000) / 1000);
    if (style_.kind != NumberStyle::plain) {
      const bool with_time = style_.kind == NumberStyle::date_and_time;
      if (const auto date = date_of_serial(*number, with_time, since_1904_)) return add_text(*date);
    }
    if (text.size() < style_.digits && leading_digits(text) == text.size())
      return add_text(fmt::format("{:0>{}}", text, style_.digits));
    add_cell(false, *number);
  }

  void add_text(std::string_view text) {
    stored_.texts.push_back(text);
    add_text_at(stored_.texts.size() - 1);
  }

  void add_text_at(std::size_t index) {
    if (!stored_.texts[index].empty()) add_cell(true, index);
  }

  void add_cell(bool is_text, double number) {
    stored_.cells.push_back(
        {static_cast<std::uint32_t>(line_), static_cast<std::uint16_t>(column_), is_text, number});
  }

  std::vector<NumberStyle> styles_;
  bool since_1904_;
  /// So many of the texts are the workbook's shared strings.
  std::size_t shared_;
  StoredCells stored_;
  bool in_rows_ = false;
  /// Of the cell at hand. Both count from 1.
  std::size_t line_ = 0;
  std::size_t column_ = 0;
  Stored type_ = Stored::number;
  NumberStyle style_;
  bool has_formula_ = false;
};

class WorksheetGrid final : public Grid {
 public:
  WorksheetGrid(std::string name, StoredCells stored)
      : name_(std::move(name)), stored_(std::move(stored)) {
    if (stored_.cells.empty()) return;
    const auto [first, last] = std::ranges::minmax(stored_.cells, {}, &StoredCells::Cell::column);
    first_column_ = first.column;
    width_ = last.column - first.column + 1;
    lines_ = stored_.cells.back().line;
    require_few_gaps(name_, lines_, width_, stored_.cells.size());
  }

  const std::string& name() const override { return name_; }
  double fraction_read() const override { return (line_ + 1.0) / (lines_ + 1.0); }

  void go_to(std::size_t line) override {
    line_ = line - 1;
    next_ = std::ranges::lower_bound(stored_.cells, line, {}, &StoredCells::Cell::line);
  }

  Row* next() override {
    if (line_ >= lines_) return nullptr;
    row_.place = {name_, ++line_};
    row_.cells.assign(width_, {});
    row_.numbers.assign(width_, {});
    for (; next_ != stored_.cells.end() && next_->line == line_; ++next_) {
      const std::size_t column = next_->column - first_column_;
      if (next_->is_text) {
        row_.cells[column] = stored_.texts[static_cast<std::size_t>(next_->number)];
      } else {
        row_.numbers[column] = {&next_->number, 1};
      }
    }
    return &row_;
  }

 private:
  std::string name_;
  StoredCells stored_;
  std::size_t first_column_ = 0;
  std::size_t width_ = 0;
  std::size_t lines_ = 0;
  /// Of the last row returned, and the first cell after it.
  std::size_t line_ = 0;
  std::deque<StoredCells::Cell>::const_iterator next_;
  Row row_;
};

}  // namespace

TextList read_shared_strings(XmlPackage& package, const std::string& part) {
  SharedStrings parser(package);
  package.parse(part, parser);
  return std::move(parser.strings);
}

std::unique_ptr<Grid> read_worksheet(XmlPackage& package, const std::string& part,
                                     WorkbookTables tables) {
  WorksheetParser parser(package, std::move(tables));
  package.parse(part, parser);
  return std::make_unique<WorksheetGrid>(package.name(), std::move(parser).finish());
}

}  // namespace semisup
