#include "files/prediction_writer.hpp"
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "files/outputs.hpp"
#include "formats/csv_cell.hpp"
#include "formats/parquet.hpp"

namespace semisup {
namespace {

void append_probability(std::string& text, double probability) {
  // Many programs refuse to read subnormal numbers.
  if (probability < std::numeric_limits<double>::min() * 10) probability = 0;
  std::array<char, 32> digits;
  const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), probability,
                                     std::chars_format::general, 12);
  text.append(digits.data(), written.ptr);
}

bool has_confidence(Status status) {
  return status != Status::unreached && status != Status::blank;
}

std::vector<std::string> output_names(const Dataset& data, PredictionWriter::Columns columns) {
  std::vector<std::string> own{"predicted", "confidence", "status"};
  for (const std::string& name : data.schema.classes) own.push_back("p_" + name);
  if (columns.reasons) own.emplace_back("reason");
  std::set<std::string> taken(own.begin(), own.end());
  std::vector<std::string> names = columns.append ? data.header : std::vector<std::string>();
  const bool numbered = !columns.append;
  if (numbered) {
    taken.insert("row");
    if (data.schema.id) names.push_back(*data.schema.id);
  }
  // Scripts find our columns by name, so it is the input's that give way.
  for (std::string& name : names) {
    if (taken.contains(name)) name.insert(0, "input_");
  }
  if (numbered) names.insert(names.begin(), "row");
  names.insert(names.end(), own.begin(), own.end());
  return names;
}

}  // namespace

PredictionWriter::PredictionWriter(const std::filesystem::path& file, const Dataset& data,
                                   Columns columns, Context context, const Team& team)
    : file_(file, Output::predictions, team),
      delimiter_(delimiter_for(file)),
      context_(std::move(context)),
      with_ids_(!columns.append && data.schema.id),
      with_cells_(columns.append),
      with_reasons_(columns.reasons),
      names_(output_names(data, columns)) {
  if (names_parquet(file)) {
    if (team.size() > 1)
      fail<OptionError>("several processes cannot write one Parquet file; use CSV");
    classes_ = data.schema.classes;
    parquet_ = parquet_module(file).writer([this](std::string_view bytes) { file_.write(bytes); });
    return;
  }
  for (const std::string& name : data.schema.classes) classes_.push_back(csv_cell(name));
  std::string header;
  for (const std::string& name : names_) header += csv_cell(name) + delimiter_;
  header.back() = '\n';
  if (team.rank() == 0) file_.write(header);
}

PredictionWriter::~PredictionWriter() = default;

void PredictionWriter::write(const Predictions& predictions, const Dataset& data) {
  const std::size_t rows = predictions.status.size();
  if (arma::size(predictions.probabilities) != arma::size(classes_.size(), rows) ||
      (with_ids_ && data.ids.size() != rows) || (with_cells_ && data.cells.size() != rows) ||
      (with_reasons_ && predictions.reasons.size() != rows)) {
    fail("the predictions do not have the rows and classes of the data");
  }
  parquet_ ? write_parquet(predictions, data) : write_csv(predictions, data);
}

void PredictionWriter::write_parquet(const Predictions& predictions, const Dataset& data) {
  const std::size_t rows = predictions.status.size();
  std::vector<ParquetColumn> columns;
  const auto cells = [&]<class Cell>(const auto& cell, std::vector<Cell> list) {
    for (std::size_t row = 0; row < rows; ++row) list.push_back(cell(row));
    return list;
  };
  const auto add_texts = [&](Holding holding, const auto& cell,
                             const std::vector<std::string_view>& pattern = {}) {
    const auto texts = cells(cell, std::vector<std::string_view>());
    // With no pattern the column is text, which suits whatever the next rows hold.
    columns.push_back(parquet_column(names_[columns.size()], texts,
                                     pattern.empty() && data.row_numbers.empty() ? texts : pattern,
                                     holding));
  };
  const auto add = [&]<class Value>(Value /*type*/, const auto& cell) {
    columns.push_back({names_[columns.size()], cells(cell, ParquetColumn::Cells<Value>())});
  };
  const std::size_t own_columns = 3 + classes_.size() + (with_reasons_ ? 1 : 0);
  for (std::size_t j = 0; with_cells_ && j < names_.size() - own_columns; ++j) {
    add_texts(holding_of(data, data.header[j]),
              [&](std::size_t row) -> std::string_view { return data.cells[row].at(j); });
  }
  if (!with_cells_) add(std::int64_t{}, [&](std::size_t row) { return data.row_number(row); });
  if (with_ids_)
    add_texts(holding_of(data, *data.schema.id),
              [&](std::size_t row) -> std::string_view { return data.ids[row]; });
  const auto predicted = [&](std::size_t row) {
    const Label label = predictions.predicted.at(row);
    return label ? std::string_view(classes_.at(*label)) : std::string_view();
  };
  add_texts(data.schema.label ? holding_of(data, *data.schema.label) : Holding::names, predicted,
            {classes_.begin(), classes_.end()});
  add(0.0, [&](std::size_t row) {
    return has_confidence(predictions.status[row]) ? std::optional(predictions.confidence(row))
                                                   : std::nullopt;
  });
  add_texts(Holding::text, [&](std::size_t row) { return to_string(predictions.status[row]); });
  for (std::size_t k = 0; k < classes_.size(); ++k) {
    add(0.0, [&](std::size_t row) { return predictions.probabilities(k, row); });
  }
  if (with_reasons_)
    add_texts(Holding::text,
              [&](std::size_t row) -> std::string_view { return predictions.reasons[row]; });
  parquet_->write(columns);
}

void PredictionWriter::write_csv(const Predictions& predictions, const Dataset& data) {
  const auto append_row = [&](std::string& text, std::size_t row) {
    if (with_cells_) {
      for (const std::string& cell : data.cells[row]) text += csv_cell(cell) + delimiter_;
    } else {
      text += std::to_string(data.row_number(row)) + delimiter_;
    }
    if (with_ids_) text += csv_cell(data.ids[row]) + delimiter_;
    if (const Label label = predictions.predicted.at(row)) text += classes_.at(*label);
    text += delimiter_;
    const Status status = predictions.status[row];
    if (has_confidence(status)) append_probability(text, predictions.confidence(row));
    (text += delimiter_).append(to_string(status));
    for (std::size_t k = 0; k < classes_.size(); ++k) {
      append_probability(text += delimiter_, predictions.probabilities(k, row));
    }
    if (with_reasons_) text += delimiter_ + csv_cell(predictions.reasons[row]);
    text += '\n';
  };
  const Blocks blocks{predictions.status.size(), 32'768 / (classes_.size() + 1) + 1};
  parallel_in_order(context_, blocks.count(), [&](std::size_t i) -> std::function<void()> {
    std::string text;
    for (std::size_t row = blocks[i].begin; row < blocks[i].end; ++row) append_row(text, row);
    return [this, lines = std::move(text)] { file_.write(lines); };
  });
}

void PredictionWriter::commit() {
  check_stop(context_);
  if (parquet_) parquet_->close();
  file_.commit();
}

void write_predictions(const std::filesystem::path& file, const Predictions& predictions,
                       const Dataset& data, const Context& context) {
  PredictionWriter writer(file, data, {!data.header.empty(), !predictions.reasons.empty()},
                          context);
  writer.write(predictions, data);
  writer.commit();
}

}  // namespace semisup
