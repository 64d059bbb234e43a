#include "formats/further_headers.hpp"

#include <algorithm>
#include <set>

#include "table/column_names.hpp"

namespace semisup {
namespace {

using WrittenRows = std::span<const std::vector<std::string>>;

bool is_any_number(std::string_view cell) {
  return read_number(cell, '.') || read_number(cell, ',');
}

/// Whether the column has numbers in these rows, and nothing else.
bool holds_only_numbers(WrittenRows rows, std::size_t column, const Blanks& blanks) {
  std::size_t numbers = 0;
  for (const std::vector<std::string>& row : rows) {
    if (column >= row.size() || blanks.contains(row[column])) continue;
    if (!is_any_number(row[column])) return false;
    ++numbers;
  }
  return numbers > 1;
}

bool is_qualtrics_codes(const std::vector<std::string>& row) {
  return row[0].starts_with('{') && row[0].find("ImportId") != std::string::npos;
}

/// SurveyMonkey gives each question's kind of answer, and nothing below the respondent's id.
bool is_answer_kinds(const std::vector<std::string>& row, WrittenRows body) {
  const auto is_answer = [&](const std::vector<std::string>& other) {
    return !other[0].empty() && std::ranges::none_of(other, is_answer_kind);
  };
  return row[0].empty() && std::ranges::any_of(row, is_answer_kind) &&
         std::ranges::all_of(body, is_answer);
}

/// Whether the row, in which no cell is a number, names the columns of numbers or gives their
/// units. A row of data whose measurements failed has one word for all, or other cells too.
bool describes_numbers(const std::vector<std::string>& header, const std::vector<std::string>& row,
                       WrittenRows body, const Blanks& blanks) {
  std::set<std::string_view> units;
  bool has_data = false;
  bool has_symbol = false;
  for (std::size_t i = 0; i < std::min(row.size(), header.size()); ++i) {
    const std::string_view cell = row[i];
    if (is_any_number(cell)) return false;
    if (blanks.contains(cell) || cell == "-") continue;
    const bool bracketed = cell.find_first_of("([") == 0 && cell.find_last_of(")]") > 0;
    if (holds_only_numbers(body, i, blanks)) {
      if (cell == header[i]) return true;
      units.insert(cell);
      has_symbol = has_symbol || bracketed || cell.size() <= 3;
    } else if (!bracketed && (i > 0 || !is_among(cell, {"unit", "units", "#"}))) {
      has_data = true;
    }
  }
  return !has_data && (has_symbol || units.size() > 1);
}

}  // namespace

bool is_answer_kind(std::string_view cell) {
  return cell == "Response" || cell == "Open-Ended Response";
}

std::size_t count_further_headers(WrittenRows rows, const Blanks& blanks) {
  if (rows.size() < 3 || rows[0].size() < 2) return 0;
  if (is_qualtrics_codes(rows[2])) return 2;
  const WrittenRows body = rows.subspan(2);
  return is_qualtrics_codes(rows[1]) || is_answer_kinds(rows[1], body) ||
                 describes_numbers(rows[0], rows[1], body, blanks)
             ? 1
             : 0;
}

bool repeats_header(std::span<const std::string_view> cells, std::span<const std::string> header) {
  // A lone word, or pandas' header 0, 1, 2, may well be a row too.
  if (cells.size() != header.size() || cells.size() < 2 ||
      !std::ranges::equal(cells.subspan(1), header.subspan(1))) {
    return false;
  }
  // Each file may bring its own byte-order mark, which also hides the first quote.
  std::string_view first = cells[0];
  if (drop_prefix(first, "\xEF\xBB\xBF") && drop_prefix(first, "\"") && first.ends_with('"'))
    first.remove_suffix(1);
  return first == header[0] && !std::ranges::all_of(header.subspan(1), is_any_number);
}

}  // namespace semisup
