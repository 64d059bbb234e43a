#include "graph/search/recall.hpp"

#include "core/random.hpp"
#include "data/products.hpp"
#include "graph/search/centering.hpp"
#include "graph/search/metric.hpp"
#include "graph/search/projector.hpp"

namespace semisup {
namespace {

/// A row's recall varies much, and a search of many rows can afford to be judged on more.
std::size_t recall_sample_size(std::size_t rows) {
  return std::clamp<std::size_t>(rows / 65'536, 2, 8) * strip_width;
}

/// The least few values that were offered, in order.
void keep_if_least(std::span<double> least, double value) {
  if (value >= least.back()) return;
  const auto place = std::ranges::upper_bound(least, value);
  std::shift_right(place, least.end(), 1);
  *place = value;
}

/// Rules out most rows at little cost, by lower bounds on their distances in single precision.
class DistanceFloors {
 public:
  explicit DistanceFloors(const Features& queries) : lengths_(queries.rows()) {
    if (queries.is_sparse()) return;
    centering_ = Centering::of(queries.dense());
    projector_ = Projector(-2 * centering_(queries.dense(), lengths_.memptr()).t());
    lengths_ *= but_for_rounding;
  }

  /// A column for each row of the block.
  arma::fmat operator()(const Features& points, Block block) const {
    if (points.is_sparse()) return arma::fmat(lengths_.n_elem, block.size());
    arma::fvec own(block.size());
    arma::fmat floors =
        projector_(centering_(row_range(points, block.begin, block.end).dense(), own.memptr()));
    for (std::size_t i = 0; i < block.size(); ++i) {
      float* column = floors.colptr(i);
#pragma omp simd
      for (std::size_t q = 0; q < floors.n_rows; ++q)
        column[q] += lengths_[q] + but_for_rounding * own[i];
    }
    return floors;
  }

  /// A row whose floor is above this is farther than the distance.
  float limit(double distance) const {
    return static_cast<float>(std::min(std::pow(distance * centering_.scale, 2) + 1e-30, 1e38));
  }

 private:
  static constexpr float but_for_rounding = 1 - 1e-4;

  Centering centering_;
  Projector projector_;
  arma::fvec lengths_;
};

}  // namespace

RecallSample::RecallSample(Features points, std::size_t count, const Context& context)
    : points_(std::move(points)),
      count_(count),
      rows_(Random(0, "recall").sample(points_.rows(), recall_sample_size(points_.rows()))) {
  const Features queries = points_.select(rows_);
  const DistanceFloors floors_of(queries);
  // Each part of the points has its own lists of the least distances.
  const Blocks parts{points_.rows(), points_.rows() / 8 + 1};
  arma::mat least(count * parts.count(), rows_.n_elem, arma::fill::value(arma::datum::inf));
  parallel_for(context, parts.count(), [&](std::size_t part) {
    constexpr std::size_t step = 48;
    std::vector<float> limits(rows_.n_elem, floors_of.limit(arma::datum::inf));
    for (std::size_t first = parts[part].begin; first < parts[part].end; first += step) {
      const Block block{first, std::min(first + step, parts[part].end)};
      const arma::fmat floors = floors_of(points_, block);
      for (std::size_t row = block.begin; row < block.end; ++row) {
        const float* column = floors.colptr(row - first);
        int near = 0;
#pragma omp simd reduction(+ : near)
        for (std::size_t q = 0; q < limits.size(); ++q) near += column[q] <= limits[q] ? 1 : 0;
        for (std::size_t q = 0; near > 0 && q < limits.size(); ++q) {
          if (column[q] > limits[q] || row == rows_[q]) continue;
          const std::span own(least.colptr(q) + part * count, count);
          keep_if_least(own, row_distance(queries, q, points_, row));
          limits[q] = floors_of.limit(own.back());
        }
      }
    }
  });
  reaches_ = arma::mat(arma::sort(least)).row(count - 1).t() * (1 + tie_tolerance);
}

double RecallSample::recall(const Candidates& candidates) const {
  std::size_t found = 0;
  std::size_t wanted = 0;
  for (std::size_t q = 0; q < rows_.n_elem; ++q) {
    if (!lacks_candidates(candidates[q])) wanted += count_;
    const auto is_true = [&](std::size_t row) {
      return row != rows_[q] && row_distance(points_, rows_[q], points_, row) <= reaches_[q];
    };
    found += std::min<std::size_t>(std::ranges::count_if(candidates[q].rows, is_true), count_);
  }
  return static_cast<double>(found) / std::max<std::size_t>(wanted, 1);
}

}  // namespace semisup
