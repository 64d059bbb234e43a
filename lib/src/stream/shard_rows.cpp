#include "stream/shard_rows.hpp"

#include <atomic>

#include "core/agreement.hpp"
#include "core/progress.hpp"
#include "data/sampled_rows.hpp"
#include "data/training_rows.hpp"

namespace semisup {
namespace {

constexpr std::size_t shard_block_rows = 1024;

}  // namespace

ShardRows::ShardRows(const ArrayRows& all, const GivenLabels& labels, Prepare prepare,
                     const Team& team, const Context& context)
    : all_(all),
      labels_(labels),
      prepare_(std::move(prepare)),
      team_(team),
      share_(share_of(all.rows(), team)) {
  std::atomic<bool> gaps = false;
  const auto add = [&](Block block, ColumnSums& sums) {
    report_progress(context, {"reading", block.begin, share_.size()});
    const Features features = prepared(in_all(block));
    if (features.has_missing()) gaps = true;
    sums.add(features.dense());
  };
  const ColumnSums zero(first_values(ShardRows::sample()));
  statistics_ =
      parallel_sum(context, Blocks{share_.size(), shard_block_rows}, zero, add).statistics(team);
  has_missing_ = !holds_for_all(team, !gaps);
}

Features ShardRows::prepared(Block rows) const {
  const Features features = all_.features(rows);
  return prepare_ ? prepare_(features) : features;
}

arma::mat ShardRows::samples(Block block) const {
  if (prepare_) return prepared(in_all(block)).dense();
  return all_.samples(in_all(block));  // the constructor has checked them
}

std::vector<int> ShardRows::labels(Block block) const {
  std::vector<int> labels(block.size(), -1);
  for (const auto& [row, label] : labels_.within(in_all(block))) {
    labels[row - in_all(block).begin] = static_cast<int>(label);
  }
  return labels;
}

arma::mat ShardRows::scatter(const Context& context) const {
  const arma::vec& mean = statistics_.mean;
  const auto add = [&](Block block, arma::mat& sum) {
    const bool narrow = mean.n_elem <= widest_narrow_scatter;
    const std::optional<RowValues> kept = narrow ? stored(block) : std::nullopt;
    arma::mat values = kept ? arma::mat() : samples(block);
    if (narrow) {
      return add_narrow_scatter(kept.value_or(values.memptr()), block.size(),
                                {mean.memptr(), mean.n_elem}, sum.memptr());
    }
    values.each_col() -= mean;
    sum += values * values.t();
  };
  arma::mat total = parallel_sum(context, Blocks{rows(), shard_block_rows},
                                 arma::mat(mean.n_elem, mean.n_elem), add);
  team_.sum({total.memptr(), total.n_elem});
  return total;
}

arma::mat ShardRows::sample() const {
  const Features rows = all_.select(sampled_rows(all_.rows()));
  return (prepare_ ? prepare_(rows) : rows).dense();
}

}  // namespace semisup
