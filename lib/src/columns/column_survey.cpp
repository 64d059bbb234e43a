#include "columns/column_survey.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "table/dates.hpp"
#include "table/short_decimal.hpp"

namespace semisup {
namespace {

/// Leaves one of each.
template <class Value>
void drop_equal(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Whether it may be one of the numbers with which instruments and surveys mark a gap.
bool ends_in_nines(double value) {
  return (value <= -99 || value >= 999) && std::abs(value) < 1e6 &&
         static_cast<int>(std::abs(value)) % 100 == 99;
}

/// Which of them it is, or else 0.
double nines_of(double value) {
  static constexpr std::array sizes{99.0,   99.9,   99.99,  999.0,   999.25,  999.9,
                                    999.99, 9999.0, 9999.9, 99999.0, 999999.0};
  const auto size = std::ranges::find_if(
      sizes, [&](double nines) { return is_marker_value(std::abs(value), nines); });
  return size == sizes.end() ? 0 : std::copysign(*size, value);
}

[[gnu::always_inline]] inline void count_number(ColumnSurvey& survey, double value) {
  if (survey.numbers++ > 0) {
    survey.rises += static_cast<std::size_t>(value > survey.last);
    survey.steps_of_one += static_cast<std::size_t>(value == survey.last + 1);
  }
  survey.whole = survey.whole && value == std::floor(value);
  if (ends_in_nines(value) && nines_of(value) != 0) {
    ++survey.nines[nines_of(value)];
  } else {
    survey.least_other = std::min(survey.least_other, value);
    survey.most_other = std::max(survey.most_other, value);
  }
  survey.sum += value;
  survey.last = value;
  if (survey.list_numbers) survey.number_values.push_back(value);
}

void count_list(ColumnSurvey& survey, std::size_t length) {
  ++survey.lists;
  survey.shortest_list = std::min(survey.shortest_list, length);
  survey.longest_list = std::max(survey.longest_list, length);
}

void count_zeros(ColumnSurvey& survey, std::size_t count) {
  if (count == 0 || survey.skip) return;
  count_number(survey, 0);
  survey.numbers += count - 1;
}

void count_phrase(ColumnSurvey& survey, std::string_view text) {
  ++survey.phrases;
  std::istringstream words(folded(text));
  for (std::string word; words >> word;) {
    if (count_words(word).all > 0) survey.phrase_words.push_back(hash(std::string_view(word)));
  }
}

void count_word(ColumnSurvey& survey, std::string_view text) {
  if (++survey.words <= sampled_word_cells) {
    const WordCount count = count_words(text);
    survey.wording.all += (count.all - survey.wording.all) / survey.words;
    survey.wording.plain += (count.plain - survey.wording.plain) / survey.words;
    if (count.all >= 2 && text.size() <= long_cell_bytes) count_phrase(survey, text);
  }
  survey.dates += is_date_or_time(text) ? 1 : 0;
  if (const std::string_view unit = unit_of(text); !unit.empty()) {
    if (survey.with_units++ == 0) survey.first_unit = unit;
    survey.with_first_unit += same_unit(unit, survey.first_unit) ? 1 : 0;
  }
  survey.with_spaces += text.find(' ') != std::string_view::npos ? 1 : 0;
  survey.bytes += text.size();
  survey.word_hashes.push_back(hash(text));
  if (std::vector<double> list; read_list(text, list) && !list.empty())
    count_list(survey, list.size());
}

void survey_numbers(ColumnSurvey& survey, std::span<const double> numbers, CellType type,
                    const Blanks& blanks) {
  if (type == CellType::list || numbers.size() > 1) {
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

void survey_cell(ColumnSurvey& survey, std::string_view text, const Table& table, const Row& row,
                 std::size_t column) {
  const auto remember = [&](std::string& first) {
    if (first.empty()) first = table.sighting(row, column);
  };
  const std::optional<double> with_point = read_number(text, '.');
  const std::optional<double> with_comma = read_number(text, ',');
  if (!with_point && !with_comma) {
    remember(survey.word);
    count_word(survey, text);
    if (is_cut_list(text) && survey.cut_lists++ == 0) remember(survey.cut_list);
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
    ++survey.with_either;
    remember(text.find('.') != std::string_view::npos ? survey.either_with_point
                                                      : survey.either_with_comma);
  }
  count_number(survey, with_point ? *with_point : *with_comma);
}

}  // namespace

RowCounts survey_columns(Table& table, const Blanks& blanks, std::span<ColumnSurvey> surveys,
                         bool with_last_blanks, const RowVisitor& also) {
  constexpr std::size_t cells_between_checks = 2'000'000;
  const std::size_t rows_between_checks = cells_between_checks / surveys.size() + 1;
  RowCounts rows;
  // Of sparse rows only the listed cells are looked at, and the zeros between are counted in runs.
  const bool skips_zeros = table.layout().sparse && !blanks.is_own(0.0);
  std::vector<std::size_t> rows_counted(skips_zeros ? surveys.size() : 0);
  std::vector<std::size_t> every_column(surveys.size());
  std::iota(every_column.begin(), every_column.end(), 0);
  double cells = 0;
  const auto visit = [&](const Row& row) {
    const bool typed = !row.numbers.empty();
    const std::vector<std::size_t>& columns =
        skips_zeros && row.listed != nullptr ? *row.listed : every_column;
    if (skips_zeros) {
      cells += columns.size();
      for (const std::size_t i : columns)
        count_zeros(surveys[i], rows.all - std::exchange(rows_counted[i], rows.all + 1));
    }
    for (const std::size_t i : columns) {
      ColumnSurvey& survey = surveys[i];
      if (survey.skip) continue;
      const std::string_view text =
          survey.unit.empty() ? row.cells[i] : without_unit(row.cells[i], survey.unit);
      if (row.skipped > 0) survey.last += row.skipped;  // so that a sample still shows a counter
      if (typed && row.has_numbers(i)) {
        survey_numbers(survey, row.numbers[i], table.type(i), blanks);
      } else if (!blanks.is_own(text) && !count_if_plain(survey, text) && !blanks.is_usual(text)) {
        survey_cell(survey, text, table, row, i);
      }
    }
    if (also) also(row);
    rows.filled += row.blank() ? 0 : 1;
    if (++rows.all % rows_between_checks != 0) return;
    // Judging the whole from its start refuses a table that is far too large without reading it.
    const auto filled = [](const ColumnSurvey& survey) { return survey.present() > 0; };
    require_room(table.file(), rows.all / table.fraction_read(),
                 skips_zeros ? 4 * cells / rows.all : std::ranges::count_if(surveys, filled));
  };
  table.for_each_row(visit, with_last_blanks);
  for (std::size_t i = 0; i < rows_counted.size(); ++i)
    count_zeros(surveys[i], rows.all - rows_counted[i]);
  for (ColumnSurvey& survey : surveys) {
    drop_equal(survey.word_hashes);
    drop_equal(survey.number_values);
    std::ranges::sort(survey.phrase_words);
    survey.least = survey.least_other;
    survey.most = survey.most_other;
    if (survey.nines.empty()) continue;
    survey.least = std::min(survey.least, survey.nines.begin()->first);
    survey.most = std::max(survey.most, survey.nines.rbegin()->first);
  }
  return rows;
}

std::optional<char> decimal_mark(const std::vector<const ColumnSurvey*>& columns, char delimiter,
                                 std::optional<char> usual, Remarks& notes) {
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
  std::optional<char> mark = !point.empty() ? '.' : !comma.empty() ? ',' : usual;
  // Spreadsheets write semicolons where the comma is the decimal mark.
  if (!mark && !maybe_comma.empty()) {
    if (delimiter != ';' || !maybe_point.empty()) fail_open_decimal(maybe_comma);
    mark = ',';
  }
  if (!mark && !maybe_point.empty()) {
    // So 1.234 beside 987 may be thousands. Among its like it only sets the column's unit.
    for (const ColumnSurvey* column : columns) {
      if (delimiter == ';' && column->with_either > 0 && column->with_either < column->numbers)
        fail_open_decimal(column->either_with_point);
    }
    mark = '.';
  }
  if (mark == ',' && !(comma + maybe_comma).empty())
    notes.emplace_back(Topic::file_form, "read the numbers with decimal commas");
  if (const std::string& grouped = mark == ',' ? maybe_point : maybe_comma; !grouped.empty())
    notes.emplace_back(Topic::file_form, grouped + " and its like were read as thousands");
  return mark;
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
  const std::string retype = fmt::format(", or name the column with {}, {} or {}",
                                         option("categorical"), option("id"), option("ignore"));
  fail("{} is not a finite number; correct it, or name it with {}{}", sighting, option("missing"),
       may_retype ? retype : "");
}

void fail_open_decimal(const std::string& sighting) {
  fail("{} may have a decimal mark or one between thousands; give the decimal mark with {} or {}",
       sighting, option("decimal", "comma"), option("decimal", "point"));
}

}  // namespace semisup
