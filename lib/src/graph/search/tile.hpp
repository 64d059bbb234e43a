#pragma once

#include <armadillo>
#include <vector>

#include "core/parallel.hpp"
#include "graph/search/distances_simd.hpp"

namespace semisup {

/// A few hundred points, ready to be scanned.
class Tile {
 public:
  Tile() = default;
  /// Column i of `points` stands for rows[i]. Rounding errors grow with the distance from `origin`.
  Tile(const arma::fmat& points, const arma::uvec& rows, arma::fvec origin)
      : origin_(std::move(origin)),
        rows_(rows.begin(), rows.end()),
        values_(panel_width * (points.n_rows + 1) * ((rows.n_elem - 1) / panel_width + 1)) {
    const std::size_t d = points.n_rows;
    std::fill(values_.end() - panel_width, values_.end(), arma::fdatum::inf);
    for (std::size_t i = 0; i < points.n_cols; ++i) {
      float* lane = &values_[start_of(i)];
      double length = 0;
      for (std::size_t j = 0; j < d; ++j) {
        const float x = lane[j * panel_width] = points.at(j, i) - origin_[j];
        length += x * x;
      }
      lane[d * panel_width] = static_cast<float>(length);
    }
  }

  const std::vector<std::uint32_t>& rows() const { return rows_; }

  arma::fmat points() const {
    const std::size_t d = origin_.n_elem;
    arma::fmat points(d, rows_.size(), arma::fill::none);
    for (std::size_t i = 0; i < points.n_cols; ++i) {
      const float* lane = &values_[start_of(i)];
      for (std::size_t j = 0; j < d; ++j) points.at(j, i) = lane[j * panel_width] + origin_[j];
    }
    return points;
  }

  void scan(std::span<const Query> queries) const {
    scan_panels({values_.data(), origin_.n_elem, rows_, origin_.memptr()}, queries);
  }

 private:
  std::size_t start_of(std::size_t point) const {
    return point / panel_width * panel_width * (origin_.n_elem + 1) + point % panel_width;
  }

  arma::fvec origin_;
  std::vector<std::uint32_t> rows_;
  AlignedVector<float> values_;
};

/// Pairs each column of `points` with its list.
inline std::vector<Query> queries_of(const arma::fmat& points, std::vector<Shortlist>& lists) {
  std::vector<Query> queries(lists.size());
  for (std::size_t i = 0; i < lists.size(); ++i) queries[i] = {points.colptr(i), &lists[i]};
  return queries;
}

/// For each point, the `count` nearest rows of the tile, nearest first.
std::vector<std::vector<std::uint32_t>> nearest_in(const Tile& tile, const arma::fmat& points,
                                                   std::size_t count);

/// The `count` cells whose centers are nearest to each of these cells', and these, in ascending
/// order. The tile holds all the centers.
arma::uvec cells_around(const Tile& tile, const arma::fmat& centers, Block cells,
                        std::size_t count);

}  // namespace semisup
