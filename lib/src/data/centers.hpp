#pragma once

#include <armadillo>
#include <cstddef>
#include <semisup/features.hpp>

#include "core/random.hpp"

namespace semisup {

/// A summary stands for at least this many rows, so that it shows none of them.
inline constexpr std::size_t least_center_rows = 5;

struct Centers {
  /// Dense or sparse, as the rows are. A sparse value that only one of its rows has is left out.
  Features means;
  /// Each row's center.
  arma::uvec assignment;
  /// By how much a mean's squared length exceeds that of its population's mean, without bias. The
  /// squared distances to it are too great by as much, which in many dimensions would send every
  /// row to the center that has the most rows.
  arma::vec excess;
};

/// At most `count` ≥ 1 centers by k-means, each of at least least_center_rows rows if there are as
/// many. The rows have no gaps, and are few enough to hold `count` distances for each.
Centers centers_of(const Features& rows, std::size_t count, Random& random);

}  // namespace semisup
