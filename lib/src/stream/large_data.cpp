#include <algorithm>
#include <semisup/large_data.hpp>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "reading/readers.hpp"
#include "stream/stored_rows.hpp"

namespace semisup {
namespace {

/// A label, a prediction and its probabilities.
constexpr double bytes_beside_row = 64;

std::unique_ptr<StoredRows> open_stored(const std::vector<std::filesystem::path>& files,
                                        const ReadOptions& options, const Context& context) {
  // A pipe can be read only once.
  const auto is_file = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return path != "-" && std::filesystem::is_regular_file(path, ignored);
  };
  if (files.empty() || options.graph || !std::ranges::all_of(files, is_file)) return nullptr;
  check_read_options(options);
  try {
    if (auto arrays = stored_arrays(files, options, context)) return arrays;
    return stored_tables(files, options, context);
  } catch (const DataError&) {
    return nullptr;  // the usual reader says what is wrong
  }
}

std::size_t rows_at_once(const StoredRows& stored, double memory, std::size_t classes) {
  const double each = stored.row_bytes() + bytes_beside_row + sizeof(double) * classes;
  return static_cast<std::size_t>(std::min(16e6, memory / 128) / each) + 1;
}

/// The labeled rows and `count` others, ascending.
arma::uvec labeled_and_drawn(const GivenLabels& labels, std::size_t count, std::uint64_t seed) {
  std::vector<arma::uword> rows;
  auto labeled = labels.entries.begin();
  // The place of a row among the unlabeled ones, plus the labeled rows before it, is its number.
  for (const std::size_t place :
       Random(seed, "rows to fit").sample(labels.rows - labels.entries.size(), count)) {
    const auto row = [&] { return place + (labeled - labels.entries.begin()); };
    for (; labeled != labels.entries.end() && labeled->row <= row(); ++labeled) {
      rows.push_back(labeled->row);
    }
    rows.push_back(row());
  }
  for (; labeled != labels.entries.end(); ++labeled) rows.push_back(labeled->row);
  return rows;
}

}  // namespace

std::optional<LargeData> LargeData::open(const std::vector<std::filesystem::path>& files,
                                         const ReadOptions& options, const Context& context,
                                         std::optional<double> memory) {
  if (!memory) memory = memory_limit();
  std::unique_ptr<StoredRows> stored = open_stored(files, options, context);
  // A fit keeps a few copies of its rows.
  if (!stored ||
      stored->expected_rows() * (stored->row_bytes() + bytes_beside_row) <= *memory / 4) {
    return std::nullopt;
  }
  if (stored->expected_rows() > max_file_rows) {
    fail("{} has more rows than the limit, {}", files[0].string(), max_file_rows);
  }
  LargeData data;
  data.stored_ = std::move(stored);
  data.memory_ = *memory;
  data.context_ = context;
  return data;
}

LargeData::LargeData(LargeData&&) noexcept = default;
LargeData& LargeData::operator=(LargeData&&) noexcept = default;
LargeData::~LargeData() = default;

Dataset LargeData::read_sample() {
  Dataset data;
  const GivenLabels labels = stored_->read_labels(rows_at_once(*stored_, memory_, 0), data);
  rows_ = labels.rows;
  const std::size_t labeled = labels.entries.size();
  // The hungriest methods hold about five copies of a row, its neighbors, and five of its scores.
  const double copies = 5 * (stored_->row_bytes() + sizeof(double) * labels.counts.n_elem);
  const double fitting = memory_ / 2 / (copies + 1500);
  require_memory(labeled * copies, "fitting " + count_of(labeled, "labeled row"),
                 "fit on a sample of the rows, then predict the rest");
  sampled_ = labeled_and_drawn(
      labels, static_cast<std::size_t>(std::max(fitting - labeled, fitting / 10)), context_.seed);
  data.notes.push_back(fmt::format(
      "all {} would not fit in memory, so these are the labeled ones and {} drawn at random; the "
      "others are streamed through the model",
      count_of(rows_, "row"), sampled_.n_elem - labeled));

  stored_->read_sample(sampled_, data);
  std::vector<Label> own(sampled_.n_elem);
  for (const auto& [row, label] : labels.entries) {
    own[std::ranges::lower_bound(sampled_, row) - sampled_.begin()] = label;
  }
  data.problem.labels = Labels(std::move(own), labels.counts.n_elem);
  if (!data.problem.audited.empty())
    data.problem.audited = arma::uvec(data.problem.audited(sampled_));
  return data;
}

void LargeData::label(const Dataset& sample, const Fit& fit, double min_confidence,
                      const Take& take) {
  const Predictions fitted = decide(fit, sample.problem.labels, min_confidence);
  std::size_t first = 0;
  std::size_t next = 0;
  const auto with_fitted = [&](Predictions answers, const Dataset& block) {
    const std::size_t end = first + answers.status.size();
    for (; next < sampled_.n_elem && sampled_[next] < end; ++next) {
      const std::size_t row = sampled_[next] - first;
      answers.probabilities.col(row) = fitted.probabilities.col(next);
      answers.predicted[row] = fitted.predicted[next];
      answers.status[row] = fitted.status[next];
    }
    first = end;
    take(answers, block);
  };
  predict(sample.schema, *fit.model, min_confidence, with_fitted);
}

void LargeData::predict(const Schema& schema, const Model& model, double min_confidence,
                        const Take& take) {
  const Context silent = quiet(context_);
  stored_->for_each_block(
      schema, rows_at_once(*stored_, memory_, model.classes()), [&](const Dataset& block) {
        take(semisup::predict(model, block.problem.features, min_confidence, silent), block);
      });
}

}  // namespace semisup
