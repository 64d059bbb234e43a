#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <semisup/problem.hpp>
#include <vector>

#include "core/agreement.hpp"
#include "core/parallel.hpp"
#include "data/column_statistics.hpp"
#include "numeric/posterior_sums_simd.hpp"

namespace semisup {

class ProblemRows;

/// Some thousands of a source's rows, weighted to stand for all.
struct ThinnedRows {
  std::shared_ptr<const ProblemRows> rows;
  /// The numbers, in the source, of those that this member gave.
  arma::uvec own;
};

/// Labeled and unlabeled rows that are read a block at a time, for a learner that needs only sums
/// over them. They may be in memory or in files, and be shared among the members of a team, of
/// which the learner need know nothing but to pass its sums and decisions through here.
class RowSource {
 public:
  virtual ~RowSource() = default;

  /// This member's rows. Both are safe to call from several threads. A missing label is −1.
  virtual std::size_t rows() const = 0;
  virtual arma::mat samples(Block block) const = 0;
  virtual std::vector<int> labels(Block block) const = 0;
  /// The same samples where they lie, if they can be read there.
  virtual std::optional<RowValues> stored(Block /*block*/) const { return std::nullopt; }
  /// All of this member's, if they are in memory.
  virtual const Features* features() const { return nullptr; }
  /// Empty if each row counts 1.
  virtual arma::vec weights(Block /*block*/) const { return {}; }
  arma::vec weights_or_ones(Block block) const;
  /// How many of them have a label.
  std::size_t labeled() const;

  // The rest is about the whole team's rows, and is the same for every member.

  virtual const Team& team() const { return team_of_one(); }
  virtual std::size_t classes() const = 0;
  virtual bool has_missing() const = 0;
  virtual const ColumnStatistics& statistics(const Context& context) const = 0;
  /// Σ (x − mean)(x − mean)ᵀ, if no value is missing.
  virtual arma::mat scatter(const Context& context) const = 0;
  /// The rows that sampled_rows() names.
  virtual arma::mat sample() const = 0;
  /// Their weights, or nothing.
  virtual arma::vec sample_weights() const { return {}; }

  /// The scatter with 0 in the gaps.
  arma::mat filled_scatter(const Context& context) const;
  double total_weight() const;
  /// About `enough` labeled rows and as many others, in every member's memory. Unset if there is
  /// one member, and it has no more rows than that.
  std::optional<ThinnedRows> thinned(double enough, const Context& context) const;

  /// From sums over this member's rows to sums over all.
  void sum_up(arma::mat& sums) const { team().sum({sums.memptr(), sums.n_elem}); }
  double total(double sum) const;
  /// What a branch may depend on; see core/agreement.hpp.
  double broadcast(double value) const { return semisup::broadcast(team(), value); }
  bool all_agree(bool holds) const { return holds_for_all(team(), holds); }
};

class ProblemRows final : public RowSource {
 public:
  ProblemRows(Features features, const Labels& labels, arma::vec weights = {});

  /// The same rows with other labels. The statistics and the scatter are computed once for both.
  ProblemRows with_labels(const Labels& labels, const Context& context) const;

  std::size_t rows() const override { return features_.rows(); }
  const Features* features() const override { return &features_; }
  arma::mat samples(Block block) const override;
  std::optional<RowValues> stored(Block block) const override;
  std::vector<int> labels(Block block) const override;
  arma::vec weights(Block block) const override;

  std::size_t classes() const override { return classes_; }
  bool has_missing() const override { return features_.has_missing(); }
  const ColumnStatistics& statistics(const Context& context) const override;
  arma::mat scatter(const Context& context) const override;
  arma::mat sample() const override;
  arma::vec sample_weights() const override;

 private:
  Features features_;
  std::vector<int> labels_;
  std::size_t classes_;
  arma::vec weights_;
  mutable std::optional<ColumnStatistics> weighted_statistics_;
  mutable std::shared_ptr<const arma::mat> scatter_;
};

/// The rows of `raw`, passed through `map` each time that they are read.
std::shared_ptr<const RowSource> mapped_rows(std::shared_ptr<const RowSource> raw,
                                             std::function<arma::mat(arma::mat)> map,
                                             const Context& context);

/// From labels as RowSource gives them.
Labels labels_from(const std::vector<int>& numbers, std::size_t classes);

/// Long enough to repay the setup of the E-step's kernel, which is about the work of a few rows.
inline constexpr std::size_t moment_block_rows = 1024;

/// Σ weight · x xᵀ, with 0 in the gaps.
arma::mat weighted_scatter(arma::mat centered, const arma::vec& weights);

}  // namespace semisup
