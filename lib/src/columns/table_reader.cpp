#include "columns/table_reader.hpp"

#include <algorithm>
#include <cmath>

#include "columns/group_reader.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"
#include "table/dates.hpp"
#include "table/short_decimal.hpp"
#include "table/sparse_rows.hpp"

namespace semisup {
namespace {

bool keeps_numbers_sparse(const Table& table, const TablePlan& plan) {
  return table.layout().sparse && plan.schema.sparse && !Blanks(plan.schema.missing).is_own(0.0) &&
         std::ranges::none_of(plan.columns, [](const TypedColumn& column) {
           return column.dates || column.kind == ColumnKind::embedding;
         });
}

/// Reads the values of the columns that a plan has chosen, and counts their gaps.
class ColumnReader {
 public:
  ColumnReader(const Table& table, const TablePlan& plan)
      : table_(table),
        plan_(plan),
        blanks_(plan.schema.missing, plan.schema.literal),
        decimal_(plan.schema.decimal.value_or('.')),
        typed_{plan.columns},
        sparse_(keeps_numbers_sparse(table, plan)),
        numbers_(sparse_ ? 0 : plan.width(), plan.rows, arma::fill::none),
        gaps_(plan.columns.size()) {
    prefer_huge_pages(numbers_.memptr(), numbers_.n_elem);
    for (std::size_t j = 0; j < plan.columns.size(); ++j) {
      const TypedColumn& column = plan.columns[j];
      if (column.kind == ColumnKind::number && !column.dates) {
        plain_.push_back(
            {j, plan.sources[j], column.first, column.unit, column.gap_code.value_or(NAN)});
      } else {
        others_.push_back({j});
      }
      if (column.kind == ColumnKind::text && !plan.bytes.empty())
        others_.back().texts.reserve(plan.bytes[plan.sources[j]]);
    }
    if (sparse_) std::ranges::sort(plain_, {}, &Plain::source);
  }

  void read(const Row& row, std::size_t index) {
    double* const values = numbers_.memptr() + index * numbers_.n_rows;
    const bool blank = row.blank();
    if (sparse_) {
      read_sparse(row, blank);
    } else {
      for (const Plain& plain : plain_) values[plain.place] = read_plain(row, plain, blank);
    }
    for (Other& other : others_) {
      if (!read_other(row, other, values) && !blank) ++gaps_[other.column];
    }
    if (blank) typed_.blank_rows.push_back(index);
  }

  double number(const Row& row, std::size_t source, std::string_view unit = {}) const {
    if (row.has_numbers(source)) {
      if (row.numbers[source].size() > 1) fail_not_number(table_.sighting(row, source), false);
      const double value = row.numbers[source][0];
      return blanks_.is_own(value) ? NAN : within_limit(value, row, source);
    }
    const std::string_view text =
        unit.empty() ? row.cells[source] : without_unit(row.cells[source], unit);
    if (blanks_.is_own(text)) return NAN;
    if (const double plain = short_decimal(text, decimal_); !std::isnan(plain)) return plain;
    if (const auto value = read_number(text, decimal_)) {
      // The plan may have been made for other rows, none of which had a mark.
      if (!plan_.schema.decimal && read_number(text, ',').value_or(*value) != *value)
        fail_open_decimal(table_.sighting(row, source));
      return within_limit(*value, row, source);
    }
    if (blanks_.is_usual(text)) return NAN;
    if (!unit.empty() && !unit_of(text).empty())
      fail("{} is not in {}, as the column's numbers are; convert it", table_.sighting(row, source),
           excerpt(unit));
    fail_not_number(table_.sighting(row, source), false);
  }

  TypedTable finish(const Context& context, Remarks& notes) {
    for (Other& other : others_) {
      TypedColumn& column = typed_.columns[other.column];
      if (column.kind == ColumnKind::text)
        column.bags = TermBags(std::exchange(other.texts, {}), column.any_form, context);
      if (column.kind == ColumnKind::category) merge_spellings(other.spellings, column);
    }
    typed_.numbers = sparse_ ? Features(nonzeros_.matrix(plan_.width())) : std::move(numbers_);
    note_gaps(notes);
    return std::move(typed_);
  }

 private:
  struct Plain {
    std::size_t column;
    std::size_t source;
    std::size_t place;
    std::string_view unit;
    double gap_code;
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

  [[gnu::always_inline]] double read_plain(const Row& row, const Plain& plain, bool blank) {
    const bool is_bare_text = row.numbers.empty() && plan_.schema.missing.empty();
    double value = is_bare_text ? short_decimal(row.cells[plain.source], decimal_) : NAN;
    if (std::isnan(value)) value = number(row, plain.source, plain.unit);
    if (!std::isnan(plain.gap_code) && is_marker_value(value, plain.gap_code)) value = NAN;
    if (std::isnan(value) && !blank) ++gaps_[plain.column];
    return value;
  }

  void read_sparse(const Row& row, bool blank) {
    std::vector<std::pair<std::size_t, double>> entries;
    const auto add = [&](const Plain& plain) {
      entries.emplace_back(plain.place, read_plain(row, plain, blank));
    };
    if (row.listed == nullptr) {
      std::ranges::for_each(plain_, add);
    } else {
      for (const std::size_t source : *row.listed)
        std::ranges::for_each(std::ranges::equal_range(plain_, source, {}, &Plain::source), add);
    }
    // A model may have the columns in another order.
    std::ranges::sort(entries, {}, [](const auto& entry) { return entry.first; });
    for (const auto& [place, value] : entries) nonzeros_.add(place, value);
    nonzeros_.end_row();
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
      const std::optional<double> days = read_date(text, *column.dates, column.first_year);
      if (!days && !text.empty()) {
        fail("{} is not a date; correct it, or name it with {}", table_.sighting(row, source),
             option("missing"));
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
    } else if (blanks_.contains(row.cells[source]) || row.cells[source] == "[]") {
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

  void note_gaps(Remarks& notes) const {
    std::vector<std::string> with_gaps;
    for (std::size_t j = 0; j < gaps_.n_elem; ++j) {
      if (gaps_[j] > 0) with_gaps.push_back(typed_.columns[j].name);
    }
    if (with_gaps.empty()) return;
    notes.push_back(remark(Topic::cells, "found {} in {}",
                           count_of(arma::accu(gaps_), "missing cell"), excerpts(with_gaps)));
  }

  const Table& table_;
  const TablePlan& plan_;
  Blanks blanks_;
  char decimal_;
  TypedTable typed_;
  /// Whether the numbers go into `nonzeros_`.
  bool sparse_;
  arma::mat numbers_;
  SparseRows nonzeros_;
  std::vector<Plain> plain_;
  std::vector<Other> others_;
  arma::uvec gaps_;
  /// Room for the cell at hand.
  std::string spelled_;
  std::vector<double> list_;
};

Remarks layout_notes(const Table& table) {
  Remarks notes;
  const TableLayout& layout = table.layout();
  if (!layout.other_tabs.empty()) {
    notes.push_back(remark(Topic::file_form,
                           "read the worksheet {}; {} chooses another, such as {}",
                           excerpt(*layout.tab), option("tab"), excerpt(layout.other_tabs[0])));
  }
  if (layout.titles > 0) {
    notes.push_back(remark(Topic::file_form,
                           "took line {} as the header, and skipped the text above it",
                           layout.first_line));
  }
  if (layout.further_headers > 0) {
    notes.push_back(remark(Topic::mended, "took {} below the header as a part of it",
                           count_of(layout.further_headers, "row")));
  }
  if (layout.has_row_names) {
    notes.emplace_back(Topic::file_form,
                       "the header is one cell short, so each row's first cell is taken as its "
                       "name, as R writes it");
  }
  for (const std::string& place : table.totals())
    notes.push_back(remark(Topic::mended, "left out the totals in {}", place));
  return notes;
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

Dataset read_columns(Table& table, const TablePlan& plan, const ReadOptions& options,
                     const Context& context, const RowVisitor& also) {
  Dataset data{.schema = plan.schema, .notes = layout_notes(table), .warnings = plan.warnings};
  data.notes.insert(data.notes.end(), plan.notes.begin(), plan.notes.end());
  data.schema.id = plan.id ? std::optional(table.names()[*plan.id]) : std::nullopt;
  if (options.keep_cells) data.header = table.header();
  const std::size_t cell_doubles = sizeof(std::string) / sizeof(double);
  // The survey has found room for a sparse table's numbers.
  const std::size_t width = keeps_numbers_sparse(table, plan) ? 0 : plan.width();
  require_room(table.file(), plan.rows, width + cell_doubles * data.header.size());
  for (std::size_t i = 0; i < table.header().size(); ++i) {
    if (table.type(i) == CellType::text) data.text_columns.push_back(table.names()[i]);
  }

  ColumnReader columns(table, plan);
  GroupReader groups(table, plan, options);
  if (plan.weight) data.problem.weights.set_size(plan.rows);
  std::size_t done = 0;
  const auto visit = [&](const Row& row) {
    const std::size_t index = done++;
    if (index >= plan.rows) return;
    columns.read(row, index);
    groups.read(row);
    if (plan.id) data.ids.push_back(row.text(*plan.id));
    if (plan.weight) data.problem.weights[index] = row_weight(table, columns, row, *plan.weight);
    if (options.keep_cells) data.cells.push_back(row.texts());
    if (also) also(row);
  };
  table.for_each_row(visit, plan.with_last_blanks);
  if (done != plan.rows) fail("{} changed while it was being read", table.file());
  data.table = std::make_shared<const TypedTable>(columns.finish(context, data.notes));
  groups.finish(data);
  return data;
}

}  // namespace semisup
