#include <deque>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "files/recognition.hpp"
#include "joins/class_names.hpp"
#include "reading/readers.hpp"
#include "stream/stored_rows.hpp"

namespace semisup {
namespace {

/// A number or a category takes one double, and a text or a list about its own size.
double bytes_in_memory(const Row& row, bool keeps_cells) {
  constexpr std::size_t longest_number = 24;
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
        options_(std::move(options)),
        context_(std::move(context)) {}

  double expected_rows() const override { return size_.rows; }
  double row_bytes() const override { return size_.bytes / std::max(size_.rows, 1.0); }

  GivenLabels read_labels(std::size_t at_once, Dataset& data) override {
    Dataset unused;
    const std::optional<std::size_t> label = find_label_column(table_, options_, unused);
    if (options_.label_files.empty()) {
      if (!label) return {for_each_row([](const Row&) {})};
      ClassNames classes(options_);
      for_each_row([&](const Row& row) { classes.add(row.text(*label), row.place); });
      return classes.finish(data);
    }
    OwnRows own;
    const bool checks = std::ranges::any_of(options_.label_files, may_be_sheet);
    const std::size_t rows = for_each_row([&](const Row& row) {
      if (label) own.labels.push_back(row.text(*label));
      if (checks) own.checks.emplace_back(table_, row, label);
    });
    // A label file may name its rows by their ids.
    const HeldRows some = held(Random(0, "ids").sample(rows, at_once));
    Table part = table_.part(some);
    const std::optional<std::size_t> id = plan_table(part, options_, Purpose::fit, unused).id;
    if (id) data.schema.id = table_.names()[*id];
    const auto read_ids = [&] {
      if (!data.ids.empty()) return;
      require_memory(200.0 * rows, "joining the labels by id",
                     "name the rows in the label file by a column called row alone");
      data.ids.reserve(rows);
      for_each_row([&](const Row& row) { data.ids.push_back(row.text(*id)); });
    };
    GivenLabels labels =
        read_label_files(options_, rows, context_, data, own, {.read_ids = read_ids});
    data.ids = std::vector<std::string>();
    return labels;
  }

  Dataset read_sample(const arma::uvec& rows) override {
    const HeldRows sample = held(rows);
    Table part = table_.part(sample);
    Dataset data;
    TablePlan plan = plan_for(part, options_, Purpose::fit, data);
    plan.label.reset();
    read_planned(part, plan, options_, Purpose::fit, context_, data);
    return data;
  }

  void for_each_block(const Schema& schema, std::size_t at_once,
                      const std::function<void(Dataset&)>& visit) override {
    Dataset block{.schema = schema};
    HeldRows rows;
    const auto flush = [&] {
      Table part = table_.part(rows);
      if (!plan_) plan_ = plan_for(part, options_, Purpose::predict, block);
      plan_->rows = rows.size();
      read_planned(part, *plan_, options_, Purpose::predict, context_, block);
      plan_->surveyed = false;
      visit(block);
      block = {.schema = std::move(block.schema)};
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
  /// One for all rows, so that no block reads a number or a date in a way of its own.
  std::optional<TablePlan> plan_;
};

}  // namespace

std::unique_ptr<StoredRows> stored_tables(const std::vector<std::filesystem::path>& files,
                                          const ReadOptions& options, const Context& context) {
  std::deque<InputFile> opened;
  Sources sources;
  TableSize size;
  for (const std::filesystem::path& path : files) {
    InputFile& file = opened.emplace_back(path, context);
    const Format detected = detect_format(file);
    const Format format = options.format == Format::automatic ? detected : options.format;
    sources.push_back(format == Format::parquet ? streamed_parquet_source(file)
                                                : open_source(file, format, options));
    if (!sources.back()) return nullptr;
    const TableSize own = expected_size(*sources.back(), options.keep_cells);
    size = {size.rows + own.rows, size.bytes + own.bytes};
  }
  return std::make_unique<StoredTables>(std::move(opened), Table(std::move(sources)), size, options,
                                        context);
}

}  // namespace semisup
