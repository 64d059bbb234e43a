#include "graph/search/recall.hpp"

#include "core/random.hpp"
#include "graph/search/metric.hpp"

namespace semisup {
namespace {

/// The least few values that were offered, in order.
void keep_if_least(std::span<double> least, double value) {
  if (value >= least.back()) return;
  const auto place = std::ranges::upper_bound(least, value);
  std::shift_right(place, least.end(), 1);
  *place = value;
}

}  // namespace

RecallSample::RecallSample(Features points, std::size_t count, const Context& context)
    : points_(std::move(points)),
      count_(count),
      rows_(Random(0, "recall").sample(points_.rows(), 48)) {
  const Features queries = points_.select(rows_);
  const Blocks blocks{points_.rows(), points_.rows() / 16 + 1};
  arma::mat least(count * blocks.count(), rows_.n_elem, arma::fill::value(arma::datum::inf));
  parallel_for(context, blocks.count(), [&](std::size_t i) {
    // Each query meets a few rows at a time, which stay in the innermost cache.
    constexpr std::size_t few = 4;
    for (std::size_t first = blocks[i].begin; first < blocks[i].end; first += few) {
      for (std::size_t q = 0; q < rows_.n_elem; ++q) {
        for (std::size_t row = first; row < std::min(first + few, blocks[i].end); ++row) {
          if (row == rows_[q]) continue;
          keep_if_least({least.colptr(q) + i * count, count},
                        row_distance(queries, q, points_, row));
        }
      }
    }
  });
  reaches_ = arma::mat(arma::sort(least)).row(count - 1).t() * (1 + tie_tolerance);
}

double RecallSample::recall(const Candidates& candidates) const {
  std::size_t found = 0;
  for (std::size_t q = 0; q < rows_.n_elem; ++q) {
    const auto is_true = [&](std::size_t row) {
      return row != rows_[q] && row_distance(points_, rows_[q], points_, row) <= reaches_[q];
    };
    found += std::min<std::size_t>(std::ranges::count_if(candidates[q].rows, is_true), count_);
  }
  return static_cast<double>(found) / (count_ * rows_.n_elem);
}

}  // namespace semisup
