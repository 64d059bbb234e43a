#include "joins/label_files.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/training_rows.hpp"
#include "formats/arrays.hpp"
#include "formats/row_reader.hpp"
#include "formats/sources.hpp"
#include "joins/sheet_labels.hpp"
#include "joins/sheet_rows.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

/// The file as a table that has a label column and others, if it is one.
std::optional<Table> label_table(InputFile& file, Format format, const ReadOptions& form) {
  // The rows at the start may all be unlabeled, but a header is never far down.
  if (trim(file.start(1000)).empty()) return {};
  const bool is_text = !has_own_columns(format);
  Table table(open_source(file, is_text ? Format::table : format, form));
  const std::vector<std::string>& header = table.header();
  if (std::ranges::count_if(header, is_label_name) == 1 && (header.size() > 1 || !is_text)) {
    return table;
  }
  if (!is_text) fail("{} needs one column called label, class or target", file.name());
  return {};
}

class LabelFileReader {
 public:
  LabelFileReader(const DataRows& data, WrittenLabels labels, const Team& team)
      : data_(data), labels_(std::move(labels)), team_(team) {}

  void add(InputFile& file, const ReadOptions& form) {
    const Format format = detect_format(file, form.encoding);
    if (format == Format::npy || format == Format::idx) return add_array(file);
    std::optional<Table> table = label_table(file, format, form);
    if (!table) return add_lines(file);
    const std::size_t label =
        std::ranges::find_if(table->header(), is_label_name) - table->header().begin();
    const std::optional<SheetColumns> sheet = SheetColumns::of(*table);
    sheet ? add_sheet(*table, *sheet, label) : add_table(*table, label);
  }

  JoinedLabels finish() && {
    if (in_order_ && *in_order_ != data_.count) {
      fail(
          "{} gives {} for {}; every row needs one, which may be ? or NaN, unless the file has an "
          "id column or one called row",
          option("label_files"), count_of(*in_order_, "label"), count_of(data_.count, "row"));
    }
    sheet_labels_.give_to(labels_);
    JoinedLabels joined = std::move(labels_).join(data_.count, team_);
    joined.audited = std::move(audited_);
    joined.suggested = std::move(suggested_);
    joined.keys = std::move(keys_);
    joined.classes.notes.insert(joined.classes.notes.begin(), notes_.begin(), notes_.end());
    joined.classes.warnings.insert(joined.classes.warnings.begin(), warnings_.begin(),
                                   warnings_.end());
    return joined;
  }

 private:
  /// Files that do not name their rows follow one another. Returns the first of `count` more rows.
  std::size_t take_rows(std::size_t count) {
    in_order_ = in_order_.value_or(0) + count;
    return *in_order_ - count;
  }

  void add_array(InputFile& file) {
    const ArrayHeader header = read_array_header(file);
    if (header.dimensions() != 1) {
      fail("{} has {} values in a row, but labels need one; for one-hot labels, save their argmax",
           file.name(), header.dimensions());
    }
    if (header.rows() > data_.count) {
      fail("{} has {} for {}", file.name(), count_of(header.rows(), "label"),
           count_of(data_.count, "row"));
    }
    const std::size_t start = take_rows(header.rows());
    const auto item = [&](std::size_t row) { return std::clamp(row, start, *in_order_) - start; };
    const Block share = share_of(data_.count, team_);
    for_each_run(file, header, {item(share.begin), item(share.end)},
                 [&](const char* bytes, std::size_t first, std::size_t count) {
                   for (std::size_t i = first; i < first + count; ++i, bytes += header.item_bytes) {
                     double number = 0;
                     if (!header.is_text()) decode_numbers(header, bytes, {&number, 1});
                     if (std::abs(number) > 0x1p53)
                       fail("{}: the label {} is too large", file.name(), number);
                     const std::string text = header.is_text()     ? decode_text(header, bytes)
                                              : std::isnan(number) ? ""
                                                                   : fmt::format("{}", number);
                     if (!is_text(text)) fail("{}: a label is not UTF-8 text", file.name());
                     labels_.add(start + i, trim(text), {file.name(), i, "row"});
                   }
                 });
  }

  /// One label a line, under an optional header. Blank lines past the last row are ignored.
  void add_lines(InputFile& file) {
    take_rows(0);
    RowReader reader(file, ',');
    while (const Row* line = reader.next()) {
      if (line->cells.size() > 1) {
        fail(
            "{} has several cells, but a label file has one label a line, or a column called label",
            line->place.text());
      }
      if (line->place.line == 1 && is_label_name(line->cells[0])) continue;
      if (in_order_ < data_.count) {
        labels_.add(take_rows(1), line->cells[0], line->place);
      } else if (!line->blank()) {
        fail("{}: there are more labels than the {}", line->place.text(),
             count_of(data_.count, "row"));
      }
    }
  }

  void add_table(Table& table, std::size_t label) {
    const SharedKeys keys(table, label, data_);
    if (keys.empty()) keys.check_order(take_rows(0));
    table.for_each_row([&](const Row& line) {
      if (!keys.empty() && line.blank()) return;
      labels_.add(keys.empty() ? take_rows(1) : keys.row_of(line), line.text(label), line.place);
    });
    const std::vector<std::size_t> columns = keys.sole_columns();
    keys_.insert(keys_.end(), columns.begin(), columns.end());
    const bool by_id =
        std::ranges::all_of(columns, [&](std::size_t key) { return key == data_.id; });
    notes_.push_back(
        remark(by_id ? Topic::labels : Topic::mended, "joined the labels in {} {}", table.file(),
               keys.empty() ? "to the rows in order" : "by " + excerpts(keys.names())));
  }

  void add_sheet(Table& table, const SheetColumns& sheet, std::size_t label) {
    std::size_t skipped_audits = 0;
    std::size_t audits = 0;
    table.for_each_row([&](const Row& line) {
      if (line.blank()) return;
      const std::size_t row = sheet_rows_.row_of(table, sheet, line);
      const std::string text = line.text(label);
      const bool blank = labels_.is_blank(text);
      if (!text.empty() && text != "?") sheet_labels_.add(row, text, line.place);
      const bool audit = sheet.is_audit(line);
      if (audit) ++(blank ? skipped_audits : audits);
      // A line that the user added gives no reason.
      if (blank || !sheet.why || line.text(*sheet.why).empty()) return;
      arma::uvec& marks = audit ? audited_ : suggested_;
      marks.resize(data_.count);
      marks[row] = 1;
    });
    if (audits > 0 && skipped_audits > 0) {
      warnings_.push_back(
          remark(Topic::estimates,
                 "in {}, {} no label; if the hard ones were skipped, the estimates are too high",
                 table.file(), count_of(skipped_audits, "audit row has", "audit rows have")));
    }
  }

  const DataRows& data_;
  WrittenLabels labels_;
  const Team& team_;
  /// How many rows the files that go in order have covered, if there are any.
  std::optional<std::size_t> in_order_;
  arma::uvec audited_;
  arma::uvec suggested_;
  std::vector<std::size_t> keys_;
  Remarks notes_;
  Remarks warnings_;
  SheetRows sheet_rows_{data_};
  SheetLabels sheet_labels_;
};

}  // namespace

JoinedLabels join_label_files(const DataRows& data, WrittenLabels own, const ReadOptions& options,
                              const Context& context, const Team& team) {
  LabelFileReader reader(data, std::move(own), team);
  // If the data is a workbook, the tab is its own.
  const bool tab_is_free = data.table == nullptr || !data.table->layout().tab;
  const ReadOptions form{.encoding = options.encoding,
                         .tab = tab_is_free ? options.tab : std::nullopt};
  for (const std::filesystem::path& path : options.label_files) {
    InputFile file(path, context);
    reader.add(file, form);
  }
  return std::move(reader).finish();
}

}  // namespace semisup
