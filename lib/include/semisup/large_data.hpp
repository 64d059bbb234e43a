#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/predictions.hpp>
#include <vector>

namespace semisup {

/// Tables or arrays that are too large for memory. Any method fits a sample of them, and the other
/// rows are streamed through its model.
class SEMISUP_API LargeData {
 public:
  /// Gets the answers for some rows, and those rows with their ids, cells and the reader's remarks.
  using Take = std::function<void(const Predictions&, const Dataset&)>;

  /// Unset if the rows fit in `memory` bytes with room for the work, or cannot be streamed. By
  /// default that is all the memory that the process may use.
  static std::optional<LargeData> open(const std::vector<std::filesystem::path>& files,
                                       const ReadOptions& options, const Context& context = {},
                                       std::optional<double> memory = {});
  LargeData(LargeData&&) noexcept;
  LargeData& operator=(LargeData&&) noexcept;
  ~LargeData();

  /// All labeled rows, and as many others as the memory allows, drawn at random.
  Dataset read_sample();
  /// After read_sample(): the number of all rows.
  std::size_t rows() const { return rows_; }

  /// The answers for all rows, in order. The sample's own are those of its fit.
  void label(const Dataset& sample, const Fit& fit, double min_confidence, const Take& take);
  /// The same for new rows, with no sample.
  void predict(const Schema& schema, const Model& model, double min_confidence, const Take& take);

 private:
  LargeData() = default;

  std::unique_ptr<class StoredRows> stored_;
  double memory_ = 0;
  Context context_;
  std::size_t rows_ = 0;
  /// The sample's rows among all, ascending.
  arma::uvec sampled_;
};

}  // namespace semisup
