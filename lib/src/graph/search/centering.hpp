#pragma once

#include <armadillo>

#include "graph/search/distances_simd.hpp"

namespace semisup {

/// Moves points to about 1 from the origin, where single precision holds them best.
struct Centering {
  arma::vec center;
  double scale = 1;

  /// One wild value would move a mean far from all other points. So the center is the mean of the
  /// half of the sample that is nearest to its medians.
  static Centering of(arma::mat sample) {
    Centering found{arma::median(sample, 1)};
    sample.each_col() -= found.center;
    const arma::uvec outward = arma::stable_sort_index(arma::sum(arma::square(sample), 0));
    const arma::vec shift = arma::mean(sample.cols(outward.head((outward.n_elem + 1) / 2)), 1);
    found.center += shift;
    sample.each_col() -= shift;
    const arma::vec lengths = arma::nonzeros(arma::sqrt(arma::sum(arma::square(sample), 0)));
    if (!lengths.empty()) found.scale = 1 / arma::median(lengths);
    return found;
  }

  /// Also gives their squared lengths, if there is a place for those.
  arma::fmat operator()(const arma::mat& points, float* lengths = nullptr) const {
    arma::fmat moved(arma::size(points), arma::fill::none);
    for (std::size_t i = 0; i < points.n_cols; ++i) {
      const float length =
          center_point(points.colptr(i), center.memptr(), points.n_rows, scale, moved.colptr(i));
      if (lengths != nullptr) lengths[i] = length;
    }
    return moved;
  }
};

}  // namespace semisup
