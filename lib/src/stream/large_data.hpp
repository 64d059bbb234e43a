#pragma once

#include <optional>
#include <semisup/predictions.hpp>

#include "core/memory.hpp"
#include "stream/stored_rows.hpp"

namespace semisup {

/// Tables or arrays that are too large for memory. Any method fits a sample of them, and the other
/// rows are streamed through its model.
class LargeData {
 public:
  /// Gets the answers for some rows, and those rows with their ids, cells and the reader's remarks.
  using Take = std::function<void(const Predictions&, const Dataset&)>;

  /// Unset if the rows fit in `memory` bytes with room for the work, or cannot be streamed.
  static std::optional<LargeData> open(const std::vector<std::filesystem::path>& files,
                                       const ReadOptions& options, const Context& context,
                                       double memory = memory_limit());

  /// All labeled rows, and as many others as the memory allows, drawn at random.
  Dataset read_sample();
  /// After read_sample(): the number of all rows.
  std::size_t rows() const { return rows_; }

  /// The answers for all rows, in order. The sample's own are those of its fit.
  void label(const Dataset& sample, const Fit& fit, double min_confidence, const Take& take);
  /// The same for new rows, with no sample.
  void predict(const Schema& schema, const Model& model, double min_confidence, const Take& take);

 private:
  LargeData(std::unique_ptr<StoredRows> stored, double memory, Context context)
      : stored_(std::move(stored)), memory_(memory), context_(std::move(context)) {}

  std::size_t block_rows(std::size_t classes) const;

  std::unique_ptr<StoredRows> stored_;
  double memory_;
  Context context_;
  std::size_t rows_ = 0;
  /// The sample's rows among all, ascending.
  arma::uvec sampled_;
};

}  // namespace semisup
