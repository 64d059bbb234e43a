#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/training_rows.hpp"
#include "formats/arrays.hpp"
#include "formats/csv_cell.hpp"
#include "formats/row_reader.hpp"
#include "joins/class_names.hpp"
#include "joins/row_names.hpp"
#include "joins/sheet_columns.hpp"
#include "reading/readers.hpp"

namespace semisup {
namespace {

void add_array_labels(InputFile& file, std::size_t rows, ClassNames& classes) {
  const ArrayHeader header = read_array_header(file);
  if (header.dimensions() != 1) {
    fail("{} has {} values in a row, but labels need one; for one-hot labels, save their argmax",
         file.name(), header.dimensions());
  }
  if (header.rows() > rows) {
    fail("{} has {} for {}", file.name(), count_of(header.rows(), "label"), count_of(rows, "row"));
  }
  const Block own = classes.wanted_of_next(header.rows());
  classes.skip(own.begin);
  for_each_run(file, header, own, [&](const char* bytes, std::size_t, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i, bytes += header.item_bytes) {
      double number = 0;
      if (!header.is_text()) decode_numbers(header, bytes, {&number, 1});
      if (std::abs(number) > 0x1p53) fail("{}: the label {} is too large", file.name(), number);
      const std::string text = header.is_text()     ? decode_text(header, bytes)
                               : std::isnan(number) ? ""
                                                    : fmt::format("{}", number);
      if (!is_text(text)) fail("{}: a label is not UTF-8 text", file.name());
      classes.add(trim(text), {file.name()});
    }
  });
  classes.skip(header.rows() - own.end);
}

/// One label a line, under an optional header. Blank lines past the last row are ignored.
void add_text_labels(InputFile& file, std::size_t rows, ClassNames& classes) {
  RowReader reader(file, ',');
  while (const Row* row = reader.next()) {
    if (row->cells.size() > 1) {
      fail("{} has several cells, but a label file has one label a line, or a column called label",
           row->place.text());
    }
    if (row->place.line == 1 && is_label_name(row->cells[0])) continue;
    if (classes.rows() < rows) {
      classes.add(row->cells[0], row->place);
    } else if (!row->blank()) {
      fail("{}: there are more labels than the {}", row->place.text(), count_of(rows, "row"));
    }
  }
}

/// The file as a table that has a label column and others, if it is one.
std::optional<Table> label_table(InputFile& file, Format format) {
  // The rows at the start may all be unlabeled, but a header is never far down.
  if (trim(file.start(1000)).empty()) return {};
  const bool is_text = format != Format::arff && format != Format::parquet;
  Table table(open_source(file, is_text ? Format::table : format, {}));
  const std::vector<std::string>& header = table.header();
  if (std::ranges::count_if(header, is_label_name) == 1 && (header.size() > 1 || !is_text)) {
    return table;
  }
  if (!is_text) fail("{} needs one column called label, class or target", file.name());
  return {};
}

/// The labels of files that say which row each belongs to.
class ListedLabels {
 public:
  ListedLabels(const ReadOptions& options, std::size_t rows, Dataset& data, const OwnRows& own,
               std::function<void()> read_ids)
      : data_(data),
        own_(own),
        rows_(rows),
        blanks_(options.unlabeled, options.literal),
        read_ids_(std::move(read_ids)) {}

  /// False if the table has neither the data's id column nor one called row.
  bool add(Table& table, std::size_t label) {
    if (const std::optional<SheetColumns> sheet = SheetColumns::of(table)) {
      add_sheet(table, *sheet, label);
      return used_ = true;
    }
    const std::optional<std::size_t> id =
        data_.schema.id ? table.find(*data_.schema.id) : std::nullopt;
    const std::optional<std::size_t> number = table.find("row");
    if (!id && !number) return false;
    if (id && read_ids_) read_ids_();
    const bool by_id = id && (!number || id == number);
    const RowNames names = by_id ? RowNames(data_.ids) : RowNames(rows_, {});
    table.for_each_row([&](const Row& row) {
      if (row.blank()) return;
      const std::size_t index = names.find(table, row, by_id ? *id : *number);
      if (id && !by_id && canonical(row.text(*id)) != canonical(data_.ids[index])) {
        fail("{} is not the id of row {}, {}; if the rows have moved, delete the column row",
             table.sighting(row, *id), index, excerpt(data_.ids[index]));
      }
      set(index, {row.text(label), row.place.text()});
    });
    used_ = true;
    return true;
  }

  bool used() const { return used_; }

  void give_to(ClassNames& classes) const {
    const TextList& own = own_.labels;
    auto next = labels_.begin();
    for (std::size_t row = 0; row < rows_; ++row) {
      if (next != labels_.end() && next->first == row) {
        classes.add(next->second.text, {next->second.place});
        ++next;
      } else if (row < own.size() && !own[row].empty()) {
        classes.add(own[row], {"the data"});
      } else {
        classes.skip();
      }
    }
  }

 private:
  struct Listed {
    std::string text;
    std::string place;
  };

  /// Goes by `row` and `check` alone, since a spreadsheet rewrites ids, dates and numbers.
  void add_sheet(Table& table, const SheetColumns& sheet, std::size_t label) {
    const RowNames names(rows_, "; was the sheet made from other data?");
    std::size_t skipped_audits = 0;
    std::size_t audits = 0;
    table.for_each_row([&](const Row& line) {
      if (line.blank()) return;
      const std::size_t row = names.find(table, line, sheet.row);
      if (sheet.check) verify(line.text(*sheet.check), row, line.place);
      const std::string text(without_formula_guard(line.text(label)));
      const bool blank = blanks_.contains(text);
      if (sheet.is_audit(line)) ++(blank ? skipped_audits : audits);
      if (blank) return;
      if (row < own_.labels.size())
        set(row, {std::string(own_.labels[row]), fmt::format("row {} of the data", row)});
      set(row, {text, line.place.text()});
      if (!sheet.is_audit(line)) return;
      data_.problem.audited.resize(rows_);
      data_.problem.audited[row] = 1;
    });
    if (audits > 0 && skipped_audits > 0) {
      data_.warnings.push_back(fmt::format(
          "in {}, {} no label; if the hard ones were skipped, the estimates are too high",
          table.file(), count_of(skipped_audits, "audit row has", "audit rows have")));
    }
  }

  void verify(const std::string& check, std::size_t row, const Place& place) const {
    if (check.empty()) return;
    const Features& features = data_.problem.features;
    if (own_.checks.empty() && features.rows() == 0)
      fail("{}: a sheet needs the data in memory", place.text());
    const RowCheck own = own_.checks.empty() ? RowCheck(features, row) : own_.checks[row];
    if (folded(check) == own.text()) return;
    fail(
        "{}: the sheet was made from other data, or row {} has changed since; if it is still the "
        "same row, clear this line's check",
        place.text(), row);
  }

  void set(std::size_t row, const Listed& label) {
    Listed& held = labels_.try_emplace(row, label).first->second;
    if (blanks_.contains(held.text)) held = label;
    if (blanks_.contains(label.text) || canonical(held.text) == canonical(label.text)) return;
    fail("{} gives a row the label {}, but {} gives it {}; keep one", held.place,
         excerpt(held.text), label.place, excerpt(label.text));
  }

  Dataset& data_;
  const OwnRows& own_;
  std::size_t rows_;
  Blanks blanks_;
  std::function<void()> read_ids_;
  std::map<std::size_t, Listed> labels_;
  bool used_ = false;
};

void add_table_labels(Table& table, ListedLabels& listed, ClassNames& classes, Dataset& data) {
  const std::vector<std::string>& header = table.header();
  const std::size_t column = std::ranges::find_if(header, is_label_name) - header.begin();
  if (listed.add(table, column)) return;
  table.for_each_row([&](const Row& row) { classes.add(row.text(column), row.place); });
  if (header.size() - std::ranges::count(header, "") > 1) {
    data.warnings.push_back(fmt::format(
        "the labels in {} go to the rows in order; to join them by a column that the data has "
        "too, name it with --id",
        table.file()));
  }
}

}  // namespace

GivenLabels read_label_files(const ReadOptions& options, std::size_t rows, const Context& context,
                             Dataset& data, const OwnRows& own, const RowsElsewhere& elsewhere) {
  const Team* const team = elsewhere.team;
  ClassNames classes(options, team ? share_of(rows, *team) : Block{0, rows});
  ListedLabels listed(options, rows, data, own, elsewhere.read_ids);
  for (const std::filesystem::path& path : options.label_files) {
    InputFile file(path, context);
    const Format format = detect_format(file);
    if (format == Format::npy || format == Format::idx) {
      add_array_labels(file, rows, classes);
    } else if (std::optional<Table> table = label_table(file, format)) {
      add_table_labels(*table, listed, classes, data);
    } else {
      add_text_labels(file, rows, classes);
    }
  }
  if (listed.used() && classes.rows() > 0) {
    fail(
        "some label files name their rows and others do not; give each an id or a column called "
        "row");
  }
  if (options.label && !listed.used()) {
    fail<OptionError>("--label and --label-file both give the labels; use one");
  }
  if (listed.used()) listed.give_to(classes);
  if (classes.rows() != rows) {
    fail(
        "--label-file gives {} for {}; every row needs one, which may be ? or NaN, unless the file "
        "has the id column or one called row",
        count_of(classes.rows(), "label"), count_of(rows, "row"));
  }
  return team ? classes.finish(data, *team) : classes.finish(data);
}

}  // namespace semisup
