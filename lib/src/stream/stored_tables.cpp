#include <deque>

#include "columns/label_column.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "formats/sources.hpp"
#include "reading/readers.hpp"
#include "stream/stored_rows.hpp"

namespace semisup {
namespace {

/// A number or a category takes one double, and a text or a list about its own size.
double bytes_in_memory(const Row& row, bool keeps_cells) {
  constexpr std::size_t longest_number = 24;
  if (row.listed != nullptr && !keeps_cells) return 2 * sizeof(double) * row.listed->size();
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::size_t letters = row.cells[i].size();
    const std::size_t own = row.has_numbers(i)         ? row.numbers[i].size_bytes()
                            : letters > longest_number ? letters
                                                       : sizeof(double);
    bytes += keeps_cells ? 3 * own + sizeof(std::string) : own;
  }
  return bytes;
}

struct TableSize {
  double rows = 0;
  double bytes = 0;
};

/// Judged by the source's start.
TableSize expected_size(Source& source, bool keeps_cells) {
  constexpr double enough_bytes = 16e6;
  struct Enough {
    double fraction;
  };
  TableSize size;
  const auto visit = [&](const Row& row) {
    size = {size.rows + 1, size.bytes + bytes_in_memory(row, keeps_cells)};
    if (size.bytes > enough_bytes) throw Enough{source.fraction_read()};
  };
  try {
    source.for_each_row(visit, false);
  } catch (const Enough& enough) {
    return {size.rows / enough.fraction, size.bytes / enough.fraction};
  }
  return size;
}

class StoredTables final : public StoredRows {
 public:
  /// The table reads from `files`.
  StoredTables(std::deque<InputFile> files, Table table, TableSize size, ReadOptions options,
               Context context)
      : files_(std::move(files)),
        table_(std::move(table)),
        size_(size),
        options_(table_.with_own_values(std::move(options))),
        context_(std::move(context)) {}

  double expected_rows() const override { return size_.rows; }
  double row_bytes() const override { return size_.bytes / std::max(size_.rows, 1.0); }
  Table* held_table() override { return table_.layout().tab ? &table_ : nullptr; }

  GivenLabels read_labels(std::size_t at_once, Dataset& data) override {
    const std::optional<std::size_t> label = find_label_column(table_, options_, data.notes);
    WrittenLabels own(options_);
    DataRows rows{for_each_row(own.column_reader(table_, label)), &table_, label};
    if (!options_.label_files.empty()) {
      // A label file may name the rows by their ids, whose column a sample shows.
      const HeldRows some = held(Random(0, "ids").sample(rows.count, at_once));
      Table part = table_.part(some);
      rows.id = survey_table(part, label, options_).id;
    }
    labels_ = join_label_files(rows, std::move(own), options_, context_);
    labels_.describe(data);
    return labels_.given;
  }

  Dataset read_sample(const arma::uvec& rows) override {
    const HeldRows sample = held(rows);
    Table part = table_.part(sample);
    Remarks unused;
    TableSurvey survey = survey_table(part, find_label_column(table_, options_, unused), options_);
    take_as_ids(labels_.keys, survey);
    return read_to_fit(part, std::move(survey), labels_.given.select(rows), options_, context_);
  }

  void for_each_block(const Schema& schema, std::size_t at_once,
                      const std::function<void(Dataset&)>& visit) override {
    // One for all rows, so that no block reads a number or a date in a way of its own.
    std::optional<TablePlan> plan;
    HeldRows rows;
    const auto flush = [&] {
      Table part = table_.part(rows);
      if (!plan) plan = match_table(part, schema, options_);
      plan->rows = rows.size();
      Dataset block = read_for_model(part, *plan, options_, context_);
      visit(block);
      rows = {};
    };
    for_each_row([&](const Row& row) {
      rows.add(row);
      if (rows.size() == at_once) flush();
    });
    if (rows.size() > 0) flush();
  }

 private:
  /// Returns the number of rows.
  std::size_t for_each_row(const RowVisitor& visit) {
    std::size_t done = 0;
    table_.for_each_row([&](const Row& row) {
      if (done++ % 65536 == 0) {
        report_progress(context_, {"reading", done, std::max<std::size_t>(done, size_.rows)});
      }
      visit(row);
    });
    if (done != rows_.value_or(done)) fail("{} changed while it was being read", table_.file());
    return rows_.emplace(done);
  }

  HeldRows held(const arma::uvec& rows) {
    HeldRows kept;
    std::size_t index = 0;
    std::size_t skipped = 0;
    for_each_row([&](const Row& row) {
      if (kept.size() < rows.n_elem && index == rows[kept.size()]) {
        kept.add(row, std::exchange(skipped, 0));
      } else {
        ++skipped;
      }
      ++index;
    });
    return kept;
  }

  std::deque<InputFile> files_;
  Table table_;
  TableSize size_;
  ReadOptions options_;
  Context context_;
  std::optional<std::size_t> rows_;
  JoinedLabels labels_;
};

}  // namespace

std::unique_ptr<StoredRows> stored_tables(const std::vector<std::filesystem::path>& files,
                                          const ReadOptions& options, const Context& context) {
  std::deque<InputFile> opened;
  Sources sources;
  TableSize size;
  for (const std::filesystem::path& path : files) {
    InputFile& file = opened.emplace_back(path, context);
    const Format detected = detect_format(file, options.encoding);
    const Format format = options.format == Format::automatic ? detected : options.format;
    sources.push_back(format == Format::parquet ? streamed_parquet_source(file, options)
                                                : open_source(file, format, options));
    if (!sources.back()) return nullptr;
    const TableSize own = expected_size(*sources.back(), options.keep_cells);
    size = {size.rows + own.rows, size.bytes + own.bytes};
  }
  return std::make_unique<StoredTables>(std::move(opened), Table(std::move(sources)), size, options,
                                        context);
}

}  // namespace semisup
