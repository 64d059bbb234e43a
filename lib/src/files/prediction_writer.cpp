#include "files/prediction_writer.hpp"

#include <numeric>
#include <set>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "files/probability_text.hpp"
#include "formats/parquet.hpp"

namespace semisup {
namespace {

bool has_confidence(Status status) {
  return status != Status::unreached && status != Status::blank;
}

std::vector<std::string> output_names(const Dataset& data, PredictionWriter::Columns columns) {
  std::vector<std::string> own{"predicted", "confidence", "status"};
  const std::vector<std::string>& classes = data.schema.classes;
  for (std::size_t k = 0; k < classes.size(); ++k) {
    if (columns.top == 0) own.push_back("p_" + classes[k]);
    if (k < columns.top)
      own.insert(own.end(),
                 {fmt::format("top_{}", k + 1), fmt::format("top_{}_confidence", k + 1)});
  }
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

std::vector<OutputColumn> output_columns(const Dataset& data, PredictionWriter::Columns wanted,
                                         const std::vector<std::string>& names) {
  const OutputColumn figures{"", OutputColumn::Typing::figures};
  const OutputColumn classes = class_column(data);
  std::vector<OutputColumn> columns = wanted.append ? input_columns(data) : std::vector{figures};
  if (!wanted.append && data.schema.id) columns.push_back(id_column(data));
  columns.insert(columns.end(), {classes, figures, OutputColumn{}});
  for (std::size_t k = 0; k < data.schema.classes.size(); ++k) {
    if (k < wanted.top) columns.push_back(classes);
    if (k < wanted.top || wanted.top == 0) columns.push_back(figures);
  }
  columns.resize(names.size());
  for (std::size_t j = 0; j < names.size(); ++j) columns[j].name = names[j];
  return columns;
}

/// A row's `count` likeliest classes, of equals the first. None if it has no confidence.
std::vector<std::size_t> likeliest_classes(const Predictions& predictions, std::size_t row,
                                           std::size_t count) {
  if (count == 0 || !has_confidence(predictions.status[row])) return {};
  const double* const chances = predictions.probabilities.colptr(row);
  std::vector<std::size_t> order(predictions.probabilities.n_rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partial_sort(order, order.begin() + count, {},
                            [&](std::size_t k) { return std::pair(-chances[k], k); });
  return {order.begin(), order.begin() + count};
}

}  // namespace

PredictionWriter::PredictionWriter(const std::filesystem::path& file, const Dataset& data,
                                   Columns columns, Context context, const Team& team)
    : context_(std::move(context)),
      classes_(data.schema.classes),
      with_ids_(!columns.append && data.schema.id),
      with_cells_(columns.append),
      with_reasons_(columns.reasons),
      top_(std::min(columns.top, classes_.size())),
      names_(output_names(data, columns)) {
  if (!names_parquet(file)) {
    table_.emplace(file, Output::predictions, output_columns(data, columns, names_), context_,
                   team);
    return;
  }
  if (team.size() > 1)
    fail<OptionError>("several processes cannot write one Parquet file; use CSV");
  parquet_file_.emplace(file, Output::predictions);
  parquet_ =
      parquet_module(file).writer([this](std::string_view bytes) { parquet_file_->write(bytes); });
}

PredictionWriter::~PredictionWriter() = default;

void PredictionWriter::write(const Predictions& predictions, const Dataset& data) {
  const std::size_t rows = predictions.status.size();
  if (arma::size(predictions.probabilities) != arma::size(classes_.size(), rows) ||
      (with_ids_ && data.ids.size() != rows) || (with_cells_ && data.cells.size() != rows) ||
      (with_reasons_ && predictions.reasons.size() != rows)) {
    fail("the predictions do not have the rows and classes of the data");
  }
  parquet_ ? write_parquet(predictions, data) : write_rows(predictions, data);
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
  for (std::size_t j = 0; with_cells_ && j < data.header.size(); ++j) {
    add_texts(holding_of(data, data.header[j]),
              [&](std::size_t row) -> std::string_view { return data.cells[row].at(j); });
  }
  if (!with_cells_) add(std::int64_t{}, [&](std::size_t row) { return data.row_number(row); });
  if (with_ids_)
    add_texts(holding_of(data, *data.schema.id),
              [&](std::size_t row) -> std::string_view { return data.ids[row]; });
  const auto add_classes = [&](const std::function<Label(std::size_t)>& class_of) {
    const auto name = [&](std::size_t row) {
      const Label label = class_of(row);
      return label ? std::string_view(classes_.at(*label)) : std::string_view();
    };
    add_texts(data.schema.label ? holding_of(data, *data.schema.label) : Holding::names, name,
              {classes_.begin(), classes_.end()});
  };
  add_classes([&](std::size_t row) { return predictions.predicted.at(row); });
  add(0.0, [&](std::size_t row) {
    return has_confidence(predictions.status[row]) ? std::optional(predictions.confidence(row))
                                                   : std::nullopt;
  });
  add_texts(Holding::text, [&](std::size_t row) { return to_string(predictions.status[row]); });
  for (std::size_t k = 0; top_ == 0 && k < classes_.size(); ++k) {
    add(0.0, [&](std::size_t row) { return predictions.probabilities(k, row); });
  }
  const auto best =
      cells([&](std::size_t row) { return likeliest_classes(predictions, row, top_); },
            std::vector<std::vector<std::size_t>>());
  for (std::size_t rank = 0; rank < top_; ++rank) {
    add_classes(
        [&](std::size_t row) { return best[row].empty() ? unlabeled : Label(best[row][rank]); });
    add(0.0, [&](std::size_t row) {
      return best[row].empty() ? std::nullopt
                               : std::optional(predictions.probabilities(best[row][rank], row));
    });
  }
  if (with_reasons_)
    add_texts(Holding::text,
              [&](std::size_t row) -> std::string_view { return predictions.reasons[row]; });
  parquet_->write(columns);
}

void PredictionWriter::write_rows(const Predictions& predictions, const Dataset& data) {
  table_->write(predictions.status.size(), [&](std::size_t row, TextList& cells) {
    std::string digits;
    const auto add_probability = [&](bool is_known, double probability) {
      digits.clear();
      if (is_known) append_probability(digits, probability);
      cells.push_back(digits);
    };
    const auto add_class = [&](Label label) {
      cells.push_back(label ? std::string_view(classes_.at(*label)) : "");
    };
    if (with_cells_) {
      for (const std::string& cell : data.cells[row]) cells.push_back(cell);
    } else {
      cells.push_back(std::to_string(data.row_number(row)));
    }
    if (with_ids_) cells.push_back(data.ids[row]);
    add_class(predictions.predicted.at(row));
    add_probability(has_confidence(predictions.status[row]), predictions.confidence(row));
    cells.push_back(to_string(predictions.status[row]));
    for (std::size_t k = 0; top_ == 0 && k < classes_.size(); ++k)
      add_probability(true, predictions.probabilities(k, row));
    const std::vector<std::size_t> best = likeliest_classes(predictions, row, top_);
    for (std::size_t rank = 0; rank < top_; ++rank) {
      const Label label = best.empty() ? unlabeled : Label(best[rank]);
      add_class(label);
      add_probability(label.has_value(), predictions.probabilities(label.value_or(0), row));
    }
    if (with_reasons_) cells.push_back(predictions.reasons[row]);
  });
}

void PredictionWriter::commit() {
  if (table_) return table_->commit();
  check_stop(context_);
  parquet_->close();
  parquet_file_->commit();
}

void write_predictions(const std::filesystem::path& file, const Predictions& predictions,
                       const Dataset& data, const Context& context) {
  PredictionWriter writer(file, data, {!data.header.empty(), !predictions.reasons.empty()},
                          context);
  writer.write(predictions, data);
  writer.commit();
}

}  // namespace semisup
