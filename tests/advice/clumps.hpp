#pragma once

#include <semisup/problem.hpp>

#include "core/random.hpp"

namespace semisup::testing {

/// Gaussian clumps of deviation 1, one for each column of `centers`, and each row's clump.
struct Clumps {
  arma::mat samples;
  std::vector<std::size_t> truth;

  Clumps(const arma::mat& centers, const std::vector<std::size_t>& sizes, std::uint64_t seed = 0) {
    for (std::size_t k = 0; k < sizes.size(); ++k) truth.resize(truth.size() + sizes[k], k);
    samples = Random(seed, "clumps").normal(centers.n_rows, truth.size());
    for (std::size_t row = 0; row < truth.size(); ++row)
      samples.col(row) += centers.col(truth[row]);
  }

  Problem labeled(const arma::uvec& rows) const {
    std::vector<Label> labels(truth.size());
    for (const std::size_t row : rows) labels[row] = truth[row];
    return {samples, labels};
  }
};

}  // namespace semisup::testing
