#include <algorithm>
#include <cmath>
#include <set>

#include "columns/column_survey.hpp"
#include "columns/group_reader.hpp"
#include "columns/table_plan.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"
#include "files/recognition.hpp"
#include "joins/class_names.hpp"
#include "reading/readers.hpp"
#include "table/dates.hpp"
#include "table/encoder.hpp"
#include "table/encoding.hpp"

namespace semisup {
namespace {

/// Reads the values of the columns that a plan has chosen, and counts their gaps.
class ColumnReader {
 public:
  ColumnReader(const Table& table, const TablePlan& plan, const Schema& schema)
      : table_(table),
        plan_(plan),
        blanks_(schema.missing, schema.literal),
        typed_{plan.columns},
        numbers_(plan.width(), plan.rows, arma::fill::none),
        gaps_(plan.columns.size()) {
    prefer_huge_pages(numbers_.memptr(), numbers_.n_elem);
    for (std::size_t j = 0; j < plan.columns.size(); ++j) {
      const TypedColumn& column = plan.columns[j];
      if (column.kind == ColumnKind::number && !column.dates) {
        plain_.push_back({j, plan.sources[j], column.first});
      } else {
        others_.push_back({j});
      }
      if (column.kind == ColumnKind::text && !plan.bytes.empty())
        others_.back().texts.reserve(plan.bytes[plan.sources[j]]);
    }
  }

  void read(const Row& row, std::size_t index) {
    double* const values = numbers_.memptr() + index * numbers_.n_rows;
    const bool blank = row.blank();
    std::size_t gaps = 0;
    const auto count_gap = [&](std::size_t j) {
      ++gaps;
      gaps_[j] += blank ? 0 : 1;
    };
    for (const auto& [j, source, place] : plain_) {
      values[place] = number(row, source);
      if (std::isnan(values[place])) count_gap(j);
    }
    for (Other& other : others_) {
      if (!read_other(row, other, values)) count_gap(other.column);
    }
    if (blank) typed_.blank_rows.push_back(index);
    if (gaps > 0 && gaps == gaps_.n_elem && empty_rows_++ == 0) first_empty_ = row.place;
  }

  double number(const Row& row, std::size_t source) {
    if (row.has_numbers(source)) {
      if (row.numbers[source].size() > 1) fail_not_number(table_.sighting(row, source), false);
      const double value = row.numbers[source][0];
      return blanks_.is_own(value) ? NAN : within_limit(value, row, source);
    }
    const std::string_view text = row.cells[source];
    if (blanks_.is_own(text)) return NAN;
    if (const double plain = short_decimal(text, plan_.decimal); !std::isnan(plain)) return plain;
    if (const auto value = read_number(text, plan_.decimal)) {
      const char other_mark = plan_.decimal == '.' ? ',' : '.';
      if (!plan_.surveyed && grouped_.empty() && text.find(other_mark) != std::string_view::npos)
        grouped_ = table_.sighting(row, source);
      return within_limit(*value, row, source);
    }
    if (!blanks_.is_usual(text)) fail_not_number(table_.sighting(row, source), false);
    return NAN;
  }

  TypedTable finish(const Context& context, Dataset& data) {
    for (Other& other : others_) {
      TypedColumn& column = typed_.columns[other.column];
      if (column.kind == ColumnKind::text)
        column.bags = TermBags(std::exchange(other.texts, {}), context);
      if (column.kind == ColumnKind::category) merge_spellings(other.spellings, column);
    }
    typed_.numbers = std::move(numbers_);
    report(data);
    return std::move(typed_);
  }

 private:
  struct Plain {
    std::size_t column;
    std::size_t source;
    std::size_t place;
  };
  struct Other {
    std::size_t column;
    TextList texts{};
    Dictionary spellings{};
  };

  double within_limit(double value, const Row& row, std::size_t source) const {
    if (std::abs(value) > max_magnitude) {
      fail("{} is beyond the limit, ±{}", table_.sighting(row, source), max_magnitude);
    }
    return value;
  }

  /// False for a gap.
  bool read_other(const Row& row, Other& other, double* values) {
    TypedColumn& column = typed_.columns[other.column];
    const std::size_t source = plan_.sources[other.column];
    if (column.kind == ColumnKind::embedding)
      return read_embedding(row, source, {values + column.first, column.width});
    std::string_view text = row.cells[source];
    if (row.has_numbers(source)) text = spelled_ = row.text(source);
    if (blanks_.contains(text)) text = {};
    if (column.kind == ColumnKind::text) other.texts.push_back(text);
    if (column.kind == ColumnKind::category) column.codes.push_back(other.spellings.add(text));
    if (column.dates) {
      const std::optional<double> days = read_date(text, *column.dates);
      if (!days && !text.empty()) {
        fail("{} is not a date; correct it, or name it with --missing",
             table_.sighting(row, source));
      }
      values[column.first] = days.value_or(NAN);
    }
    return !text.empty();
  }

  bool read_embedding(const Row& row, std::size_t source, std::span<double> values) {
    std::ranges::fill(values, NAN);
    std::span<const double> list;
    if (row.has_numbers(source)) {
      list = row.numbers[source];
    } else if (blanks_.contains(row.cells[source])) {
      return false;
    } else if (read_list(row.cells[source], list_)) {
      list = list_;
    }
    if (list.size() != values.size()) {
      fail("{} is not a list of {}", table_.sighting(row, source),
           count_of(values.size(), "number"));
    }
    for (std::size_t i = 0; i < list.size(); ++i) values[i] = within_limit(list[i], row, source);
    return true;
  }

  /// Makes one category of 1 and 1.0, and sorts them.
  static void merge_spellings(const Dictionary& spellings, TypedColumn& column) {
    Dictionary values;
    std::vector<Code> meanings(spellings.size());
    for (std::size_t i = 0; i < meanings.size(); ++i)
      meanings[i] = values.add(canonical(spellings[i]));
    std::vector<Code> places;
    column.values = values.sorted(places);
    for (Code& code : column.codes) code = places[meanings[code]];
  }

  void report(Dataset& data) const {
    std::vector<std::string> with_gaps;
    for (std::size_t j = 0; j < gaps_.n_elem; ++j) {
      if (gaps_[j] > 0) with_gaps.push_back(typed_.columns[j].name);
    }
    if (!with_gaps.empty()) {
      data.notes.push_back(fmt::format(
          "found {} in {}", count_of(arma::accu(gaps_), "missing cell"), excerpts(with_gaps)));
    }
    if (!grouped_.empty())
      data.warnings.push_back(grouped_ + " and its like were read as thousands");
    if (empty_rows_ > 0) {
      data.warnings.push_back(fmt::format("{} no feature to go by; the first is at {}",
                                          count_of(empty_rows_, "row has", "rows have"),
                                          first_empty_.text()));
    }
  }

  const Table& table_;
  const TablePlan& plan_;
  Blanks blanks_;
  TypedTable typed_;
  arma::mat numbers_;
  std::vector<Plain> plain_;
  std::vector<Other> others_;
  arma::uvec gaps_;
  std::size_t empty_rows_ = 0;
  Place first_empty_;
  /// The first number with marks between its thousands that no survey has warned of.
  std::string grouped_;
  /// Room for the cell at hand.
  std::string spelled_;
  std::vector<double> list_;
};

/// Notices a row of totals under the data, which a spreadsheet names in its first cell.
class TotalsWatch {
 public:
  void see(const Row& row) {
    const std::string_view first = row.cells[0];
    if (first.size() > 12 || first.find_first_of("TtSsGgAaMm") != 0) return;
    static const std::set<std::string> words{"total", "total:", "totals", "grand total",
                                             "sum",   "mean",   "average"};
    if (words.contains(folded(first)) && count_++ == 0) first_ = row.place;
  }

  void report(Dataset& data) const {
    // More of them would be a category.
    if (count_ == 0 || count_ > 2) return;
    data.warnings.push_back(
        first_.text() + " looks like a row of totals, but was read as data; if it is, delete it");
  }

 private:
  std::size_t count_ = 0;
  Place first_;
};

void note_layouts(const Table& table, Purpose purpose, Dataset& data) {
  if (!table.layout().unreadable.empty() && purpose != Purpose::predict) {
    data.warnings.push_back(
        fmt::format("left out {} (neither numbers, text, dates nor lists of numbers)",
                    excerpts(table.layout().unreadable)));
  }
  if (const TableLayout& layout = table.layout(); layout.titles > 0) {
    data.notes.push_back(fmt::format("took line {} as the header, and skipped the text above it",
                                     layout.first_line));
  }
  if (table.layout().has_row_names) {
    data.warnings.emplace_back(
        "the header is one cell short, so each row's first cell is taken as its name, as R writes "
        "it");
  }
}

void warn_of_twin_categories(const Schema& schema, Dataset& data) {
  for (const Column& column : schema.columns) {
    const std::vector<std::string> twins = look_alikes(column.categories);
    if (twins.empty()) continue;
    data.warnings.push_back(fmt::format(
        "in the column {}, {} differ only in letter case or punctuation, and are kept apart",
        excerpt(column.name), excerpts(twins)));
  }
}

double row_weight(const Table& table, ColumnReader& columns, const Row& row, std::size_t source) {
  const double weight = row.blank() ? 0 : columns.number(row, source);
  if (std::isnan(weight) || weight < 0 || weight > max_weight) {
    fail("{} is not a weight: that is a number from 0 to {}", table.sighting(row, source),
         max_weight);
  }
  return weight;
}

}  // namespace

OwnRows read_table(Table& table, const ReadOptions& options, Purpose purpose,
                   const Context& context, Dataset& data) {
  return read_planned(table, plan_for(table, options, purpose, data), options, purpose, context,
                      data);
}

TablePlan plan_for(Table& table, const ReadOptions& options, Purpose purpose, Dataset& data) {
  note_layouts(table, purpose, data);
  return purpose == Purpose::predict ? match_table(table, options, data)
                                     : plan_table(table, options, purpose, data);
}

OwnRows read_planned(Table& table, const TablePlan& plan, const ReadOptions& options,
                     Purpose purpose, const Context& context, Dataset& data) {
  data.schema.id = plan.id ? std::optional(table.names()[*plan.id]) : std::nullopt;
  if (options.keep_cells) data.header = table.header();
  const std::size_t cell_doubles = sizeof(std::string) / sizeof(double);
  require_room(table.file(), plan.rows, plan.width() + cell_doubles * data.header.size());

  ColumnReader columns(table, plan, data.schema);
  ClassNames classes(options);
  OwnRows own;
  const bool checks = std::ranges::any_of(options.label_files, may_be_sheet);
  TotalsWatch totals;
  if (plan.weight) data.problem.weights.set_size(plan.rows);
  GroupReader groups(table, plan, options);
  std::size_t done = 0;
  const auto visit = [&](const Row& row) {
    const std::size_t index = done++;
    if (index >= plan.rows) return;
    columns.read(row, index);
    totals.see(row);
    groups.read(row);
    if (plan.label && options.label_files.empty()) classes.add(row.text(*plan.label), row.place);
    if (plan.label && !options.label_files.empty()) own.labels.push_back(row.text(*plan.label));
    if (checks) own.checks.emplace_back(table, row, plan.label);
    if (plan.id) data.ids.push_back(row.text(*plan.id));
    if (plan.weight) data.problem.weights[index] = row_weight(table, columns, row, *plan.weight);
    if (options.keep_cells) data.cells.push_back(row.texts());
  };
  table.for_each_row(visit, plan.with_last_blanks);
  if (done != plan.rows) fail("{} changed while it was being read", table.file());

  const auto typed = std::make_shared<const TypedTable>(columns.finish(context, data));
  totals.report(data);
  groups.finish(data);
  if (purpose != Purpose::predict) {
    learn_encoding(*typed, arma::regspace<arma::uvec>(0, plan.rows - 1), context, data.schema);
    require_room(table.file(), 1, data.schema.dimensions);
    warn_of_twin_categories(data.schema, data);
  }
  data.problem.features = encode(*typed, data.schema, context, data.warnings);
  data.problem.columns = column_spans(data.schema);
  if (options.keep_table) data.table = typed;
  if (plan.label && options.label_files.empty()) data.problem.labels = classes.finish(data).all();
  return own;
}

}  // namespace semisup
