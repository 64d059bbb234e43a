#include <algorithm>
#include <semisup/frame.hpp>

#include "core/fail.hpp"
#include "formats/frame_source.hpp"
#include "joins/class_names.hpp"
#include "reading/readers.hpp"

namespace semisup {
namespace {

void add_column(FrameData& frame, FrameColumn column, bool is_whole) {
  if (!is_whole) {
    fail("{}, column {}: there must be a value for each of the {} rows", frame.name,
         excerpt(column.name), frame.rows);
  }
  frame.columns.push_back(std::move(column));
}

Table take_table(FrameData& frame, const Context& context) {
  return Table(frame_source(std::exchange(frame, {frame.name}), context));
}

}  // namespace

Frame::Frame(std::string name, std::size_t rows)
    : data_(std::make_unique<FrameData>(FrameData{std::move(name), rows})) {}

Frame::Frame(std::string name, ArrowArrayStream& stream, const Context& context)
    : data_(std::make_unique<FrameData>(import_arrow(stream, std::move(name), context))) {}

Frame::Frame(Frame&&) noexcept = default;
Frame& Frame::operator=(Frame&&) noexcept = default;
Frame::~Frame() = default;

void Frame::add_numbers(std::string name, std::vector<double> numbers) {
  const bool is_whole = numbers.size() == data_->rows;
  add_column(*data_, {std::move(name), CellType::number, std::move(numbers)}, is_whole);
}

void Frame::add_lists(std::string name, std::vector<double> numbers,
                      std::vector<std::size_t> starts) {
  const bool is_whole = starts.size() == data_->rows + 1 && std::ranges::is_sorted(starts) &&
                        starts.back() <= numbers.size();
  add_column(*data_, {std::move(name), CellType::list, std::move(numbers), std::move(starts)},
             is_whole);
}

void Frame::add_texts(std::string name, const std::vector<std::string_view>& texts,
                      std::vector<std::uint32_t> codes, bool categorical) {
  const bool is_whole = codes.size() == data_->rows &&
                        std::ranges::all_of(codes, [&](Code code) { return code < texts.size(); });
  FrameColumn column{.name = std::move(name),
                     .type = categorical ? CellType::category : CellType::unknown,
                     .codes = std::move(codes)};
  for (const std::string_view text : texts) column.texts.push_back(text);
  add_column(*data_, std::move(column), is_whole);
}

void Frame::add_unreadable(std::string name) { data_->unreadable.push_back(std::move(name)); }

std::vector<std::string> Frame::names() const {
  std::vector<std::string> names;
  std::ranges::transform(data_->columns, std::back_inserter(names), &FrameColumn::name);
  return names;
}

Dataset Frame::read(const ReadOptions& options, const Context& context) {
  check_read_options(options);
  Table table = take_table(*data_, context);
  Dataset data;
  read_table(table, options, Purpose::fit_chosen_columns, context, data);
  return data;
}

Dataset Frame::read_for(const Schema& schema, const Context& context) {
  Table table = take_table(*data_, context);
  Dataset data{.schema = schema};
  read_table(table, {}, Purpose::predict, context, data);
  return data;
}

Dataset Frame::read_cells(const Context& context) {
  Table table = take_table(*data_, context);
  Dataset data{.header = table.header()};
  table.for_each_row([&](const Row& row) { data.cells.push_back(row.texts()); });
  return data;
}

std::vector<std::size_t> find_columns(const Schema& schema, const std::vector<std::string>& names) {
  FrameData frame{"X"};
  for (const std::string& name : names) frame.columns.push_back({name});
  return find_columns(take_table(frame, {}), schema.columns);
}

void join_labels(Dataset& data, const ReadOptions& options, const Context& context) {
  OwnRows own;
  for (std::size_t row = 0; row < data.cells.size(); ++row) own.checks.emplace_back(data, row);
  const std::size_t rows = std::max(data.cells.size(), data.problem.features.rows());
  data.problem.labels = read_label_files(options, rows, context, data, own).all();
}

std::string canonical_label(std::string_view text) { return canonical(text); }

bool means_no_label(std::string_view text) { return Blanks({}).is_usual(text); }

Remarks label_warnings(const std::vector<std::string>& classes, const arma::uvec& counts,
                       std::size_t rows, const std::vector<std::string>& blanks) {
  if (counts.n_elem != classes.size()) fail("there must be a count for each class");
  Remarks warnings;
  warn_of_odd_classes(classes, counts, rows, warnings);
  warn_of_mixed_blanks({blanks.begin(), blanks.end()}, warnings);
  return warnings;
}

}  // namespace semisup
