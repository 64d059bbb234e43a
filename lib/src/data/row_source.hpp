#pragma once

#include <optional>
#include <semisup/problem.hpp>
#include <semisup/team.hpp>
#include <vector>

#include "core/parallel.hpp"
#include "data/column_statistics.hpp"
#include "numeric/posterior_sums_simd.hpp"

namespace semisup {

/// Labeled and unlabeled rows that are read a block at a time, for a learner that needs only sums
/// over them. They may be in memory or in files, and be shared among the members of a team.
class RowSource {
 public:
  virtual ~RowSource() = default;

  /// This member's rows. Both are safe to call from several threads. A missing label is −1.
  virtual std::size_t rows() const = 0;
  virtual arma::mat samples(Block block) const = 0;
  virtual std::vector<int> labels(Block block) const = 0;
  /// The same samples where they lie, if they can be read there.
  virtual std::optional<RowValues> stored(Block /*block*/) const { return std::nullopt; }
  /// Empty if each row counts 1.
  virtual arma::vec weights(Block /*block*/) const { return {}; }

  // The rest is about the whole team's rows, and is the same for every member.

  virtual const Team& team() const = 0;
  virtual std::size_t classes() const = 0;
  virtual bool has_missing() const = 0;
  virtual const ColumnStatistics& statistics(const Context& context) const = 0;
  /// Σ (x − mean)(x − mean)ᵀ, if no value is missing.
  virtual arma::mat scatter(const Context& context) const = 0;
  /// The rows that sampled_rows() names.
  virtual arma::mat sample() const = 0;
  /// Their weights, or nothing.
  virtual arma::vec sample_weights() const { return {}; }
};

class ProblemRows final : public RowSource {
 public:
  ProblemRows(Features features, const Labels& labels, arma::vec weights = {});

  std::size_t rows() const override { return features_.rows(); }
  arma::mat samples(Block block) const override;
  std::optional<RowValues> stored(Block block) const override;
  std::vector<int> labels(Block block) const override;
  arma::vec weights(Block block) const override;

  const Team& team() const override { return alone_; }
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
  Team alone_;
};

}  // namespace semisup
