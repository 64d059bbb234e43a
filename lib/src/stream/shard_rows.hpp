#pragma once

#include "data/row_source.hpp"
#include "joins/given_labels.hpp"
#include "stream/array_rows.hpp"

namespace semisup {

/// One member's share of the rows in some files: an equal run of them, by rank. It refers to its
/// arguments.
class ShardRows final : public RowSource {
 public:
  using Prepare = std::function<Features(const Features&)>;

  /// Reads its share once, for the statistics. `prepare` may be null.
  ShardRows(const ArrayRows& all, const GivenLabels& labels, Prepare prepare, const Team& team,
            const Context& context);

  bool has_missing() const override { return has_missing_; }

  std::size_t rows() const override { return share_.size(); }
  arma::mat samples(Block block) const override;
  std::optional<RowValues> stored(Block block) const override {
    return prepare_ ? std::nullopt : all_.stored(in_all(block));
  }
  std::vector<int> labels(Block block) const override;

  const Team& team() const override { return team_; }
  std::size_t classes() const override { return labels_.counts.n_elem; }
  const ColumnStatistics& statistics(const Context& /*context*/) const override {
    return statistics_;
  }
  arma::mat scatter(const Context& context) const override;
  arma::mat sample() const override;

 private:
  Block in_all(Block block) const { return {share_.begin + block.begin, share_.begin + block.end}; }
  /// Checked and prepared, by their numbers among all rows.
  Features prepared(Block rows) const;

  const ArrayRows& all_;
  const GivenLabels& labels_;
  Prepare prepare_;
  const Team& team_;
  Block share_;
  ColumnStatistics statistics_;
  bool has_missing_;
};

}  // namespace semisup
