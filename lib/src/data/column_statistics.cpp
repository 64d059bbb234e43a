#include "data/column_statistics.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "data/feature_storage.hpp"
#include "numeric/column_sums_simd.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

ColumnSums sum_columns(const Features& features, const arma::vec& weights, const Context& context) {
  if (features.is_sparse()) {
    ColumnSums sums(first_values(to_dense(features.select(sequence(features.rows() > 0 ? 1 : 0)))));
    sums.add(features.sparse(), weights);
    return sums;
  }
  const Blocks blocks{features.rows(), 1024};
  const auto add = [&](Block block, ColumnSums& sums) {
    sums.add(dense_rows(features, block),
             weights.empty() ? weights : weights.subvec(block.begin, block.last()));
  };
  return parallel_sum(context, blocks, ColumnSums(first_values(dense_rows(features, blocks[0]))),
                      add);
}

}  // namespace

arma::vec first_values(const arma::mat& samples) {
  arma::vec values(samples.n_rows);
  for (std::size_t j = 0; j < samples.n_rows; ++j) {
    std::size_t i = 0;
    while (i < samples.n_cols && std::isnan(samples.at(j, i))) ++i;
    if (i < samples.n_cols) values[j] = samples.at(j, i);
  }
  return values;
}

double ColumnStatistics::spread() const {
  const std::size_t count = varying().n_elem;
  return count == 0 ? 1 : std::sqrt(arma::accu(variance) / count);
}

const ColumnStatistics& column_statistics(const Features& features, const Context& context) {
  const FeatureStorage& storage = FeatureStorage::of(features);
  const std::scoped_lock lock(storage.mutex);
  if (!storage.statistics) storage.statistics = sum_columns(features, {}, context).statistics();
  return *storage.statistics;
}

ColumnStatistics column_statistics(const Features& features, const arma::vec& weights,
                                   const Context& context) {
  return weights.empty() ? column_statistics(features, context)
                         : sum_columns(features, weights, context).statistics();
}

ColumnSums::ColumnSums(const arma::vec& origin)
    : origin_(origin),
      count_(origin.n_elem),
      sum_(origin.n_elem),
      squares_(origin.n_elem),
      min_(origin.n_elem, arma::fill::value(arma::datum::inf)),
      max_(-min_) {}

inline void ColumnSums::add(std::size_t column, double value, double times) {
  if (std::isnan(value)) return;
  const double offset = value - origin_[column];
  count_[column] += times;
  sum_[column] += times * offset;
  squares_[column] += times * offset * offset;
  min_[column] = std::min(min_[column], value);
  max_[column] = std::max(max_[column], value);
}

void ColumnSums::add(const arma::mat& samples, const arma::vec& weights) {
  add_column_sums({samples.memptr(), samples.n_elem}, weights.empty() ? nullptr : weights.memptr(),
                  {origin_.n_elem, origin_.memptr(), count_.memptr(), sum_.memptr(),
                   squares_.memptr(), min_.memptr(), max_.memptr()});
}

void ColumnSums::add(const arma::sp_mat& samples, const arma::vec& weights) {
  arma::uvec stored(samples.n_rows);
  arma::vec stored_weight(samples.n_rows);
  double total = 0;
  for (std::size_t i = 0; i < samples.n_cols; ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    total += weight;
    for_each_entry(samples, i, [&](std::size_t j, double value) {
      add(j, value, weight);
      ++stored[j];
      stored_weight[j] += weight;
    });
  }
  for (std::size_t j = 0; j < stored.n_elem; ++j) {
    if (stored[j] < samples.n_cols) add(j, 0, total - stored_weight[j]);
  }
}

ColumnSums& ColumnSums::operator+=(const ColumnSums& other) {
  count_ += other.count_;
  sum_ += other.sum_;
  squares_ += other.squares_;
  min_ = arma::min(min_, other.min_);
  max_ = arma::max(max_, other.max_);
  return *this;
}

ColumnStatistics ColumnSums::statistics(const Team& team) const {
  const std::size_t d = origin_.n_elem;
  arma::mat sums = arma::join_rows(count_, sum_, squares_);
  team.sum({sums.memptr(), sums.n_elem});
  // Each member fills its own column, so the sum collects them all.
  arma::mat extremes(2 * d, team.size());
  extremes.col(team.rank()) = arma::join_cols(min_, -max_);
  team.sum({extremes.memptr(), extremes.n_elem});

  ColumnStatistics result{origin_, arma::zeros(d), origin_, origin_};
  for (std::size_t j = 0; j < d; ++j) {
    const double count = sums(j, 0);
    if (count == 0) continue;
    result.mean[j] = result.min[j] = extremes.row(j).min();
    result.max[j] = -extremes.row(d + j).min();
    if (result.min[j] == result.max[j]) continue;
    const double offset = sums(j, 1) / count;
    result.mean[j] = origin_[j] + offset;
    result.variance[j] = std::max(0.0, sums(j, 2) / count - offset * offset);
  }
  return result;
}

}  // namespace semisup
