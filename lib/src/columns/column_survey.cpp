#include "columns/column_survey.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "table/dates.hpp"

namespace semisup {
namespace {

/// Leaves one of each.
template <class Value>
void drop_equal(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

void count_number(ColumnSurvey& survey, double value) {
  if (survey.numbers++ > 0) {
    survey.rises += static_cast<std::size_t>(value > survey.last);
    survey.steps_of_one += static_cast<std::size_t>(value == survey.last + 1);
  }
  survey.whole = survey.whole && value == std::floor(value);
  survey.least = std::min(survey.least, value);
  survey.most = std::max(survey.most, value);
  survey.sum += value;
  survey.last = value;
  if (survey.list_numbers) survey.number_values.push_back(value);
}

void count_list(ColumnSurvey& survey, std::size_t length) {
  ++survey.lists;
  survey.shortest_list = std::min(survey.shortest_list, length);
  survey.longest_list = std::max(survey.longest_list, length);
}

void count_word(ColumnSurvey& survey, std::string_view text) {
  constexpr std::size_t sampled_words = 2000;
  if (++survey.words <= sampled_words) {
    const WordCount count = count_words(text);
    survey.wording.all += (count.all - survey.wording.all) / survey.words;
    survey.wording.plain += (count.plain - survey.wording.plain) / survey.words;
  }
  survey.dates += is_date_or_time(text) ? 1 : 0;
  survey.with_units += has_unit(text) ? 1 : 0;
  survey.with_spaces += text.find(' ') != std::string_view::npos ? 1 : 0;
  survey.bytes += text.size();
  survey.word_hashes.push_back(hash(text));
  if (std::vector<double> list; read_list(text, list) && !list.empty())
    count_list(survey, list.size());
}

void survey_numbers(ColumnSurvey& survey, std::span<const double> numbers, CellType type,
                    const Blanks& blanks) {
  if (type == CellType::list) {
    ++survey.words;
    count_list(survey, numbers.size());
  } else if (!blanks.is_own(numbers[0])) {
    count_number(survey, numbers[0]);
  }
}

/// Whether it is a plain number that says nothing new about the decimal mark: it has none, or the
/// column's is known. Then it is counted.
bool count_if_plain(ColumnSurvey& survey, std::string_view text) {
  const char mark = survey.needs_point.empty() && !survey.needs_comma.empty() ? ',' : '.';
  const bool known = mark == ',' || !survey.needs_point.empty();
  double value = short_decimal(text, known ? mark : '\0');
  if (std::isnan(value) && known && mark == '.') value = parse_number(text).value_or(NAN);
  if (std::isnan(value)) return false;
  count_number(survey, value);
  return true;
}

void survey_cell(ColumnSurvey& survey, const Table& table, const Row& row, std::size_t column) {
  const std::string_view text = row.cells[column];
  const auto remember = [&](std::string& first) {
    if (first.empty()) first = table.sighting(row, column);
  };
  const std::optional<double> with_point = read_number(text, '.');
  const std::optional<double> with_comma = read_number(text, ',');
  if (!with_point && !with_comma) {
    remember(survey.word);
    count_word(survey, text);
    if (!survey.read_dates) return;
    const std::optional<double> day_first = read_date(text, DateOrder::day_first);
    const std::optional<double> month_first = read_date(text, DateOrder::month_first);
    if (day_first == month_first) return;
    remember(!month_first ? survey.needs_day_first
             : !day_first ? survey.needs_month_first
                          : survey.either_order);
    return;
  }
  if (!with_comma) {
    remember(survey.needs_point);
  } else if (!with_point) {
    remember(survey.needs_comma);
  } else if (with_point != with_comma) {
    remember(text.find('.') != std::string_view::npos ? survey.either_with_point
                                                      : survey.either_with_comma);
  }
  count_number(survey, with_point ? *with_point : *with_comma);
}

}  // namespace

RowCounts survey_columns(Table& table, const Blanks& blanks, std::span<ColumnSurvey> surveys,
                         bool with_last_blanks) {
  constexpr std::size_t cells_between_checks = 2'000'000;
  const std::size_t rows_between_checks = cells_between_checks / surveys.size() + 1;
  RowCounts rows;
  const auto visit = [&](const Row& row) {
    const bool typed = !row.numbers.empty();
    for (std::size_t i = 0; i < surveys.size(); ++i) {
      ColumnSurvey& survey = surveys[i];
      const std::string_view text = row.cells[i];
      if (survey.skip) continue;
      if (row.skipped > 0) survey.last += row.skipped;  // so that a sample still shows a counter
      if (typed && row.has_numbers(i)) {
        survey_numbers(survey, row.numbers[i], table.type(i), blanks);
      } else if (!blanks.is_own(text) && !count_if_plain(survey, text) && !blanks.is_usual(text)) {
        survey_cell(survey, table, row, i);
      }
    }
    rows.filled += row.blank() ? 0 : 1;
    if (++rows.all % rows_between_checks != 0) return;
    // Judging the whole from its start refuses a table that is far too large without reading it.
    const auto filled = [](const ColumnSurvey& survey) { return survey.present() > 0; };
    require_room(table.file(), rows.all / table.fraction_read(),
                 std::ranges::count_if(surveys, filled));
  };
  table.for_each_row(visit, with_last_blanks);
  for (ColumnSurvey& survey : surveys) {
    drop_equal(survey.word_hashes);
    drop_equal(survey.number_values);
  }
  return rows;
}

char decimal_mark(const std::vector<const ColumnSurvey*>& columns, char delimiter, Dataset& data) {
  const auto first = [&](std::string ColumnSurvey::* kind) {
    for (const ColumnSurvey* column : columns) {
      if (!(column->*kind).empty()) return column->*kind;
    }
    return std::string();
  };
  const std::string point = first(&ColumnSurvey::needs_point);
  const std::string comma = first(&ColumnSurvey::needs_comma);
  const std::string maybe_point = first(&ColumnSurvey::either_with_point);
  const std::string maybe_comma = first(&ColumnSurvey::either_with_comma);
  if (!point.empty() && !comma.empty()) {
    fail("{} has a decimal comma, but {} has a decimal point; write all numbers in one way", comma,
         point);
  }
  // Spreadsheets write semicolons where the comma is the decimal mark.
  const bool open = point.empty() && comma.empty();
  if (open && !maybe_comma.empty() && (delimiter != ';' || !maybe_point.empty())) {
    fail(
        "{} may have a decimal comma or one between thousands; say which with --decimal comma or "
        "--decimal point",
        maybe_comma);
  }
  const bool is_comma = !comma.empty() || (open && !maybe_comma.empty());
  if (is_comma) data.notes.emplace_back("read the numbers with decimal commas");
  if (const std::string& grouped = is_comma ? maybe_point : maybe_comma; !grouped.empty()) {
    data.warnings.push_back(grouped + " and its like were read as thousands");
  } else if (open && delimiter == ';' && !maybe_point.empty()) {
    data.warnings.push_back(maybe_point +
                            " was read with a decimal point; if that marks "
                            "thousands, add --decimal comma");
  }
  return is_comma ? ',' : '.';
}

DateOrder date_order(const ColumnSurvey& survey, DateOrder usual) {
  if (!survey.needs_day_first.empty() && !survey.needs_month_first.empty()) {
    fail("{} puts the day first, but {} the month; write all dates in one way",
         survey.needs_day_first, survey.needs_month_first);
  }
  if (!survey.needs_day_first.empty()) return DateOrder::day_first;
  if (!survey.needs_month_first.empty()) return DateOrder::month_first;
  if (usual == DateOrder::year_first && !survey.either_order.empty()) {
    fail("{} may put the day or the month first; write dates as 2024-01-31", survey.either_order);
  }
  return usual;
}

void fail_not_number(const std::string& sighting, bool may_retype) {
  fail("{} is not a finite number; correct it, or name it with --missing{}", sighting,
       may_retype ? ", or name the column with --categorical, --id or --ignore" : "");
}

}  // namespace semisup
