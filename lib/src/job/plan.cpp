#include "job/plan.hpp"

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "reading/readers.hpp"
#include "stream/streamed_fit.hpp"

namespace semisup {
namespace {

/// Streaming gives the same answers, so arrays above this size are not read whole if it can be
/// done.
constexpr double least_streamed_bytes = 32e6;

/// The most that encoding can make of a table's row: a dense one has at most 256 features or 8 for
/// each column, and a letter of text gives at most one sparse value of 16 bytes.
double most_encoded_bytes(double row_bytes) { return 256 * sizeof(double) + 16 * row_bytes; }

/// Found by encoding rows from all parts of the files.
double encoded_bytes(StoredRows& stored) {
  const auto rows = static_cast<arma::uword>(stored.expected_rows());
  Features features;
  try {
    features =
        stored.read_sample(arma::regspace<arma::uvec>(0, rows / 2000 + 1, rows)).problem.features;
  } catch (const DataError&) {
    return 0;  // more rows may settle what these leave open, and if not, their reader says so
  }
  return features.is_sparse() ? 16.0 * features.sparse().n_nonzero / features.rows()
                              : 8.0 * features.dimensions();
}

/// Sets Plan::row_bytes, and looks closer only if the worst case would not fit.
void measure_rows(Plan& plan, const Schema* model, std::size_t classes) {
  StoredRows& stored = *plan.stored;
  plan.row_bytes = stored.row_bytes();
  if (stored.arrays() != nullptr) return;
  plan.row_bytes = most_encoded_bytes(stored.row_bytes());
  if (model != nullptr) {
    if (!model->sparse) plan.row_bytes = stored.row_bytes() + 8.0 * model->dimensions;
  } else if (stored.expected_rows() > plan.capacity(classes)) {
    plan.row_bytes = std::max(stored.row_bytes(), encoded_bytes(stored));
  }
}

}  // namespace

double Plan::capacity(std::size_t classes) const {
  // The hungriest methods hold about five copies of a row and of its scores, and its neighbors.
  const double each = 5 * (row_bytes + 8.0 * classes) + 1000;
  // Of the rows that it learns from, `auto` holds some fifteen views more, of at most 256 features.
  const double views = 15 * std::min(row_bytes, 256 * 8.0);
  return std::max(memory / (each + views), (memory - AutoOptions{}.max_unlabeled * views) / each);
}

std::size_t Plan::rows_at_once(std::size_t classes) const {
  return static_cast<std::size_t>(std::min(16e6, memory / 32) / (row_bytes + 8.0 * classes + 64)) +
         1;
}

Dataset Plan::read_all(const std::vector<std::filesystem::path>& files, const Schema* model,
                       const ReadOptions& options, const Context& context) {
  if (const std::unique_ptr<StoredRows> rows = std::move(held))
    return read_open_table(*rows->held_table(), model, options, context);
  return model != nullptr ? read_new_rows(files, *model, options, context)
                          : read_datasets(files, options, context);
}

Plan make_plan(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
               const Demands& demands, const Host& host, const Context& context) {
  const Team& team = team_of(host);
  Plan plan{.memory = host.memory ? *host.memory : usable_memory()};
  if (!demands.whole) plan.stored = open_stored(files, options, team, context);
  const ArrayRows* arrays = plan.stored ? plan.stored->arrays() : nullptr;
  const bool streams = arrays != nullptr &&
                       (demands.model != nullptr ||
                        (demands.fit != nullptr && can_stream(*demands.fit, arrays->dimensions())));
  if (team.size() > 1 && !streams) {
    fail<OptionError>(
        "several processes can share only uncompressed .npy files in C order, and fit only em or "
        "lda, with no option that needs all rows in memory");
  }
  if (!plan.stored) return plan;
  const double rows = plan.stored->expected_rows();
  if (rows > max_file_rows) {
    fail("{} has more rows than the limit, {}", files[0].string(), max_file_rows);
  }
  // The labels are not read yet.
  constexpr std::size_t usual_classes = 10;
  const std::size_t classes =
      demands.model != nullptr ? demands.model->classes.size() : usual_classes;
  measure_rows(plan, demands.model, classes);
  if (streams && (team.size() > 1 || rows * plan.row_bytes > least_streamed_bytes)) {
    plan.road = Road::stream;
  } else if (rows > plan.capacity(classes)) {
    plan.road = streams || demands.model != nullptr ? Road::stream : Road::sample;
  } else if (plan.stored->held_table() != nullptr) {
    plan.held = std::move(plan.stored);
  } else {
    plan.stored.reset();
  }
  return plan;
}

}  // namespace semisup
