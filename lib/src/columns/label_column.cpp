#include "columns/label_column.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"
#include "table/dates.hpp"

namespace semisup {
namespace {

/// Whether the header is all numbers, in which the label "2" would find the wrong column, or has a
/// date or an amount and names no labels. Numbers that count the columns are a header, as pandas
/// writes it, and so is a series of days or wavelengths beside other names.
bool is_like_a_row(const std::vector<std::string>& header, const ReadOptions& options) {
  std::vector<double> numbers;
  std::size_t dates = 0;
  for (const std::string& cell : header) {
    dates += is_date_or_time(cell) ? 1 : 0;
    const std::optional<double> number = read_number(cell, options.decimal.value_or('.'));
    if (const auto either = number ? number : read_number(cell, ',')) numbers.push_back(*either);
  }
  const auto is_whole = [](double number) { return number == std::floor(number); };
  const bool by_number = options.label && parse_number(*options.label);
  if (!numbers.empty() && (by_number || numbers.size() == header.size())) {
    const auto skips = [](double a, double b) { return b != a + 1; };
    return !is_whole(numbers[0]) || numbers.size() == 1 ||
           std::ranges::adjacent_find(numbers, skips) != numbers.end();
  }
  if (options.label ? is_named_in(header, *options.label)
                    : std::ranges::any_of(header, is_label_name))
    return false;
  const bool series =
      dates > 2 ||
      (numbers.size() > 2 && dates == 0 &&
       (std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater{})));
  return !series && (dates > 0 || !std::ranges::all_of(numbers, is_whole));
}

void check_header_is_no_row(const Table& table, const ReadOptions& options) {
  if (table.layout().first_line == 0 || !options.header || options.first_line ||
      !is_like_a_row(table.layout().header, options)) {
    return;
  }
  fail(
      "{}, line {} looks like a row of data; if it is, add {}, and if it is the header, "
      "{}",
      table.file(), table.layout().first_line, option("header"),
      option("first_line", std::to_string(table.layout().first_line)));
}

}  // namespace

std::optional<std::size_t> find_label_column(const Table& table, const ReadOptions& options,
                                             Remarks& notes) {
  check_header_is_no_row(table, options);
  std::vector<std::string> found;
  const std::optional<std::size_t> usual = table.layout().usual_label;
  for (std::size_t i = 0; i < table.header().size(); ++i) {
    const std::string& name = table.header()[i];
    if (options.label ? name != *options.label : !is_label_name(name)) continue;
    // Where a format declares classes, it is not a column of numbers that holds them.
    const bool taken = is_named_in(options.ignore, name) || is_named_in(options.numeric, name) ||
                       is_named_in(options.categorical, name) || is_named_in(options.text, name) ||
                       is_named_in(options.votes, name) ||
                       (usual && table.type(i) == CellType::number);
    if (options.label || !taken) found.push_back(name);
  }
  if (found.size() > 1) {
    fail("{} has several columns that may hold the labels, {}; name one with {}, or rename it",
         table.file(), excerpts(found), option("label"));
  }
  if (options.label) return table.require(*options.label, "label");
  if (!found.empty()) return table.find(found[0]);
  if (!options.label_files.empty()) return {};
  if (usual && options.votes.empty()) {
    notes.push_back(remark(Topic::labels, "took the last column, {}, as the labels",
                           excerpt(table.names()[*usual])));
    return usual;
  }
  if (!options.labels_optional && options.votes.empty()) {
    fail(
        "{} has no column called label, class or target; name the one that holds the labels with "
        "{}. {}",
        table.file(), option("label"), header_hint(table));
  }
  notes.push_back(remark(Topic::labels,
                         "no column is called label, class or target, so no row is labeled; if one "
                         "holds labels, name it with {}",
                         option("label")));
  return {};
}

std::string header_hint(const Table& table) {
  const std::size_t line = table.layout().first_line;
  if (const std::vector<std::string>& others = table.layout().other_tabs; !others.empty()) {
    return fmt::format("Its worksheet {} has the columns {}. {} chooses another, such as {}.",
                       excerpt(*table.layout().tab), excerpts(table.names()), option("tab"),
                       excerpt(others[0]));
  }
  if (line == 0) return fmt::format("Its columns are {}.", excerpts(table.names()));
  const auto is_number = [](const std::string& cell) { return parse_number(cell).has_value(); };
  const bool numbered =
      table.header()[0] == "1" && table.header().back() == std::to_string(table.header().size());
  return fmt::format("Line {} gives the columns {}. {}.", line, excerpts(table.names()),
                     !numbered && std::ranges::any_of(table.header(), is_number)
                         ? "If that line is data, add " + option("header")
                     : table.names().size() == 1
                         ? "If it has more, give " + option("delimiter")
                         : "If the header is further down, give " + option("first_line"));
}

}  // namespace semisup
