#include "formats/row_reader.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <utility>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/csv_cell.hpp"
#include "formats/delimiters_simd.hpp"

namespace semisup {
namespace {

/// Without its spaces or a formula's guard. Most cells start and end with visible ASCII that comes
/// after the apostrophe, and need no closer look.
inline std::string_view bare_cell(std::string_view cell) {
  const auto is_plain = [](char letter) { return static_cast<signed char>(letter) > '\''; };
  if (cell.empty() || (is_plain(cell.front()) && is_plain(cell.back()))) return cell;
  return without_formula_guard(strip_spaces(cell));
}

}  // namespace

RowReader::RowReader(InputFile& file, char delimiter, std::size_t first_line,
                     std::string_view comment_marks)
    : lines_(file), delimiter_(delimiter), comment_marks_(comment_marks) {
  while (lines_.place().line + 1 < first_line && lines_.next()) {
  }
}

Row* RowReader::next() {
  std::optional<std::string_view> line = lines_.next();
  while (line && line->substr(0, 1).find_first_of(comment_marks_) == 0) line = lines_.next();
  if (!line) return nullptr;
  row_.place = lines_.place();
  // A short line cannot pass a limit.
  const bool is_short = line->size() < std::min(max_cell_bytes, max_table_columns);
  if (!is_short || delimiter_ == ' ' || line->find('"') != std::string_view::npos) {
    split_any(*line);
    if (lines_.place().line > row_.place.line && !std::exchange(spans_lines_, true))
      refuse_swallowed_rows();
  } else {
    split_plain(*line);
  }
  return &row_;
}

void RowReader::check_size(std::size_t cell, std::size_t bytes) const {
  if (cell >= max_table_columns) {
    fail("{} has more columns than the limit, {}", row_.place.text(), max_table_columns);
  }
  if (bytes > max_cell_bytes) {
    fail("{}, column {}: the cell is longer than the limit, {} bytes; is a quote left open?",
         row_.place.text(), cell + 1, max_cell_bytes);
  }
}

void RowReader::refuse_swallowed_rows() const {
  const auto spans = [](std::string_view cell) {
    return cell.find('\n') != std::string_view::npos;
  };
  const auto found = std::ranges::find_if(row_.cells, spans);
  if (found == row_.cells.end() || delimiter_ == ' ') return;
  const std::string_view cell = *found;
  std::vector<std::string> lines;
  boost::split(lines, cell, [](char letter) { return letter == '\n'; });
  if (row_.place.line + lines.size() - 1 != lines_.place().line) return;
  // With the cells before and after it, each line must be as wide as a row.
  lines.front().insert(0, found - row_.cells.begin(), delimiter_);
  lines.back().append(row_.cells.end() - found - 1, delimiter_);
  const auto is_row = [&](const std::string& line) {
    return line.empty() || std::ranges::count(line, delimiter_) + 1 == std::ssize(row_.cells);
  };
  // Prose has a space after its commas, and seldom a number between two.
  if (!std::ranges::all_of(lines, is_row) ||
      cell.find(std::string{delimiter_, ' '}) != std::string_view::npos)
    return;
  std::vector<std::string> parts;
  boost::split(parts, cell, [&](char letter) { return letter == '\n' || letter == delimiter_; });
  const auto is_number = [](const std::string& part) { return parse_number(part).has_value(); };
  const auto delimiters = std::ranges::count(cell, delimiter_);
  if (delimiters < (std::ranges::any_of(parts, is_number) ? 2 : 4)) return;
  fail(
      "{}: the quote that opens here closes on line {}, and the lines between look like rows; "
      "remove both quotes, or if it is one cell, put a line break before the second",
      row_.place.text(), lines_.place().line);
}

void RowReader::split_plain(std::string_view line) {
  if (ends_.size() <= line.size()) ends_.resize(line.size() + 1);
  std::size_t* const ends = ends_.data();
  const std::size_t last = find_delimiters(line, delimiter_, ends);
  ends[last] = line.size();
  row_.cells.resize(last + 1);
  for (std::size_t cell = 0, begin = 0; cell <= last; begin = ends[cell++] + 1) {
    row_.cells[cell] = bare_cell({line.data() + begin, ends[cell] - begin});
  }
}

std::string_view RowReader::skip_padding(std::string_view rest) const {
  const std::size_t start = rest.find_first_not_of(delimiter_ == '\t' ? " " : " \t");
  return rest.substr(std::min(start, rest.size()));
}

void RowReader::split_any(std::string_view line) {
  row_.cells.clear();
  unquoted_.clear();
  ends_.assign(1, 0);
  for (std::string_view rest = line;;) {
    rest = skip_padding(rest);
    const bool quoted = rest.starts_with('"');
    if (quoted) rest = take_quoted(rest.substr(1));
    const std::string_view text =
        rest.substr(0, delimiter_ == ' ' ? rest.find_first_of(" \t") : rest.find(delimiter_));
    if (quoted && !bare_cell(text).empty()) {
      fail(
          "{}, column {}: text follows a closing quote; put the whole cell in quotes, and double "
          "those inside it",
          row_.place.text(), ends_.size());
    }
    unquoted_ += text;
    check_size(ends_.size() - 1, unquoted_.size() - ends_.back());
    ends_.push_back(unquoted_.size());
    if (text.size() == rest.size()) break;
    rest.remove_prefix(text.size() + 1);
  }
  for (std::size_t i = 1; i < ends_.size(); ++i) {
    row_.cells.push_back(bare_cell({unquoted_.data() + ends_[i - 1], ends_[i] - ends_[i - 1]}));
  }
}

std::string_view RowReader::take_quoted(std::string_view rest) {
  while (true) {
    const std::size_t quote = rest.find('"');
    unquoted_ += rest.substr(0, quote);
    check_size(ends_.size() - 1, unquoted_.size() - ends_.back());
    if (quote != std::string_view::npos) {
      rest.remove_prefix(quote + 1);
      if (!rest.starts_with('"')) return rest;
      rest.remove_prefix(1);
      unquoted_ += '"';
      continue;
    }
    const std::optional<std::string_view> line = lines_.next();
    if (!line) fail("{}, column {}: a quote is never closed", row_.place.text(), ends_.size());
    if (unquoted_.size() > max_line_bytes) {
      fail("{}: the row is longer than the limit, {} bytes", row_.place.text(), max_line_bytes);
    }
    rest = *line;
    unquoted_ += '\n';
  }
}

}  // namespace semisup
