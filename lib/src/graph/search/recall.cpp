#include "graph/search/recall.hpp"

#include "core/random.hpp"
#include "data/products.hpp"
#include "graph/search/metric.hpp"
#include "graph/search/projector.hpp"

namespace semisup {
namespace {

/// The least few values that were offered, in order.
void keep_if_least(std::span<double> least, double value) {
  if (value >= least.back()) return;
  const auto place = std::ranges::upper_bound(least, value);
  std::shift_right(place, least.end(), 1);
  *place = value;
}

/// Lower bounds on squared distances from the queries, which rule out most rows at little cost.
class DistanceFloors {
 public:
  explicit DistanceFloors(const Features& queries) : lengths_(queries.rows()) {
    if (queries.is_sparse()) return;
    projector_ = Projector(-2 * queries.dense().t());
    lengths_ = but_for_rounding * arma::sum(arma::square(queries.dense()), 0).t();
  }

  /// A column for each row of the block.
  arma::mat operator()(const Features& points, Block block) const {
    if (points.is_sparse()) return arma::zeros(lengths_.n_elem, block.size());
    const Features rows = row_range(points, block.begin, block.end);
    arma::mat floors = projector_(rows.dense());
    for (std::size_t i = 0; i < block.size(); ++i) {
      const auto row = rows.dense().col(i);
      floors.col(i) += lengths_ + but_for_rounding * arma::dot(row, row);
    }
    return floors;
  }

 private:
  static constexpr double but_for_rounding = 1 - 1e-12;

  Projector projector_;
  arma::vec lengths_;
};

}  // namespace

RecallSample::RecallSample(Features points, std::size_t count, const Context& context)
    : points_(std::move(points)),
      count_(count),
      rows_(Random(0, "recall").sample(points_.rows(), 48)) {
  const Features queries = points_.select(rows_);
  const DistanceFloors floors_of(queries);
  // Each part of the points has its own lists of the least distances.
  const Blocks parts{points_.rows(), points_.rows() / 8 + 1};
  arma::mat least(count * parts.count(), rows_.n_elem, arma::fill::value(arma::datum::inf));
  parallel_for(context, parts.count(), [&](std::size_t part) {
    constexpr std::size_t step = 48;
    for (std::size_t first = parts[part].begin; first < parts[part].end; first += step) {
      const arma::mat floors = floors_of(points_, {first, std::min(first + step, parts[part].end)});
      for (std::size_t q = 0; q < rows_.n_elem; ++q) {
        const std::span own(least.colptr(q) + part * count, count);
        for (std::size_t i = 0; i < floors.n_cols; ++i) {
          if (floors.at(q, i) > own.back() * own.back() || first + i == rows_[q]) continue;
          keep_if_least(own, row_distance(queries, q, points_, first + i));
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
