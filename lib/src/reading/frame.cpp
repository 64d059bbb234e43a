#include <algorithm>
#include <numeric>
#include <semisup/frame.hpp>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/frame_source.hpp"
#include "reading/readers.hpp"
#include "reading/vote_reader.hpp"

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

/// Gives data without labels so many unlabeled rows, and calls nameless classes by their numbers.
void complete_labels(Dataset& data, std::size_t rows) {
  std::vector<std::string>& classes = data.schema.classes;
  Labels& labels = data.problem.labels;
  if (labels.rows() == 0) labels = {std::vector<Label>(rows), classes.size()};
  while (classes.size() < labels.classes()) classes.push_back(std::to_string(classes.size()));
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

Dataset Frame::read(const Labels& labels, const ReadOptions& options, const Context& context) {
  return read_voted(labels, {}, options, context);
}

Dataset Frame::read_voted(const Labels& labels, const std::vector<std::string>& classes,
                          const ReadOptions& options, const Context& context) {
  check_read_options(options);
  if (labels.rows() > 0 && labels.rows() != data_->rows) {
    fail("there are {} labels for the {} rows of {}", labels.rows(), data_->rows, data_->name);
  }
  Table table = take_table(*data_, context);
  Dataset data = read_to_fit(table, survey_table(table, {}, options), labels, options, context);
  data.schema.classes = classes;
  if (options.votes.empty()) return data;
  complete_labels(data, data.problem.features.rows());
  read_votes(table, options, data);
  return data;
}

void Frame::give_votes(Dataset& data, const ReadOptions& options, const Context& context) {
  complete_labels(
      data, data.problem.features.dimensions() > 0 ? data.problem.features.rows() : data_->rows);
  Table table = take_table(*data_, context);
  if (!data.schema.sources.empty()) {
    read_new_votes(table, data.schema, options, data);
    if (!data.problem.votes.empty()) return;
    fail("{} has none of the model's sources, such as {}", table.file(),
         excerpt(data.schema.sources[0].name));
  }
  std::vector<std::size_t> columns(table.names().size());
  std::iota(columns.begin(), columns.end(), 0);
  if (columns.empty()) fail("{} has no column of guesses", table.file());
  data.schema.sources = vote_sources(table, columns);
  read_votes(table, options, data);
}

Dataset Frame::read_for(const Schema& schema, const Context& context) {
  Table table = take_table(*data_, context);
  return read_for_model(table, match_table(table, schema, {}), {}, context);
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
  DataRows rows{.count = std::max(data.cells.size(), data.problem.features.rows()),
                .select = std::bind_front(&Features::select, data.problem.features)};
  std::optional<Table> table;
  if (!data.header.empty()) {
    FrameData frame{"the data", data.cells.size()};
    for (std::size_t j = 0; j < data.header.size(); ++j) {
      FrameColumn& column = frame.columns.emplace_back(FrameColumn{data.header[j]});
      for (const std::vector<std::string>& cells : data.cells) column.texts.push_back(cells.at(j));
    }
    rows.table = &table.emplace(take_table(frame, context));
    if (data.schema.label) rows.label = table->find(*data.schema.label);
    if (data.schema.id) rows.id = table->find(*data.schema.id);
  }
  WrittenLabels own(options);
  const Labels& held = data.problem.labels;
  for (const std::size_t row : held.labeled_rows())
    own.add(row, data.schema.classes.at(*held[row]), {"the data", row, "row"});
  const JoinedLabels labels = join_label_files(rows, std::move(own), options, context);
  data.problem.labels = labels.given.all();
  labels.describe(data);
}

FoundClasses find_classes(const std::vector<std::string>& spellings, const arma::uvec& counts,
                          const ReadOptions& options) {
  if (counts.n_elem != spellings.size()) fail("there must be a count for each spelling");
  Spellings written{
      .counts = counts, .rows = arma::accu(counts), .custom = MarkerCustom::scikit_learn};
  for (const std::string& text : spellings) written.texts.emplace_back(trim(text));
  const Blanks blanks({}, options.literal);
  written.fill_all_rows = std::ranges::none_of(
      written.texts, [&](const std::string& text) { return blanks.is_usual(text); });
  return classes_of(written, options);
}

std::vector<Label> match_classes(const Schema& schema, const std::vector<std::string>& spellings,
                                 const ReadOptions& options) {
  KnownLabels known(schema, options);
  for (const std::string& text : spellings) known.add(trim(text));
  return known.labels();
}

}  // namespace semisup
