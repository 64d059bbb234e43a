#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/predictions.hpp>
#include <semisup/team.hpp>
#include <vector>

namespace semisup {

/// Rows that stay in their .npy files, and are read a block at a time.
/// A fit keeps rows that take up to 256 MB. Beyond that, memory grows only with the labels.
///
///     semisup::Shards shards({"a.npy", "b.npy"}, {.label_files = {"labels.npy"}});
///     semisup::Fit fit = shards.fit(semisup::Pipeline{{.method = semisup::make_learner("em")}});
///     shards.predict(*fit.model, [&](const semisup::Predictions& block) { … });
class SEMISUP_API Shards {
 public:
  /// Whether every file is an uncompressed .npy or IDX array of numbers, stored row by row.
  static bool can_read(const std::vector<std::filesystem::path>& files);
  /// Whether, besides, the pipeline needs only sums over the rows: `em` or `lda` on at most 2,048
  /// features, with no representation and no calibration.
  static bool can_fit(const std::vector<std::filesystem::path>& files, const Pipeline& pipeline);
  /// Whether the options leave such files to be read as plain arrays.
  static bool can_follow(const ReadOptions& options);

  /// Of the options, only `label_files` and `unlabeled` apply.
  Shards(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
         const Context& context = {});
  /// For one member of a team, which holds the labels of its own share of the rows alone, and
  /// predicts only those. Fit it with the same team.
  Shards(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
         const Context& context, const Team& team);
  /// New rows, for a model that was fitted on data with this schema.
  static Shards of_new_rows(const std::vector<std::filesystem::path>& files, const Schema& schema,
                            const Team& team = {});

  std::size_t rows() const;
  /// The first of this member's rows.
  std::size_t first_row() const;
  arma::uvec label_counts() const;
  /// The schema and the reader's remarks, with no rows.
  const Dataset& description() const;

  /// The fit that the pipeline would give in memory, without Fit::probabilities. Each member of a
  /// team sums over its own share of the rows, and all get the same fit.
  Fit fit(const Pipeline& pipeline, const Context& context = {}, const Team& team = {}) const;

  /// Hands the answers for this member's rows to `take`, a block at a time and in order.
  void predict(const Model& model, const std::function<void(const Predictions&)>& take,
               double min_confidence = 0, const Context& context = {}) const;

 private:
  struct Contents;
  explicit Shards(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  std::shared_ptr<const Contents> contents_;
};

}  // namespace semisup
