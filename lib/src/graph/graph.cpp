#include <array>
#include <bit>
#include <semisup/graph.hpp>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "data/limits.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The mean of the matrix and its transpose, which may differ as much as single precision explains.
arma::sp_mat symmetrized(const arma::sp_mat& weights) {
  const arma::sp_mat mirror = weights.t();
  const arma::sp_mat mean = (weights + mirror) / 2;
  const arma::sp_mat excess = arma::abs(weights - mirror) - 1e-5 * mean;
  if (excess.max() > 1e-14 * mean.max()) fail("a graph's weights must be symmetric");
  return mean;
}

}  // namespace

Graph::Graph(arma::sp_mat weights) {
  if (!weights.is_square()) {
    fail("a graph's weights must be square, not {} × {}", weights.n_rows, weights.n_cols);
  }
  if (weights.n_cols >= 0x1p32) fail("a graph has fewer than 2³² nodes, not {}", weights.n_cols);
  weights.sync();
  // The hashes of an entry and of its mirror cancel. Looking each mirror up would miss the cache.
  std::uint64_t unmatched = 0;
  bool has_loops = false;
  for (std::size_t i = 0; i < weights.n_cols; ++i) {
    for_each_entry(weights, i, [&](std::size_t j, double weight) {
      if (!std::isfinite(weight) || weight < 0 || weight > max_magnitude) {
        fail("a graph's weights must be finite and not negative, and at most {}", max_magnitude);
      }
      const std::array<std::uint64_t, 2> edge{std::min(i, j) << 32 | std::max(i, j),
                                              std::bit_cast<std::uint64_t>(weight)};
      if (i == j) {
        has_loops = true;
      } else if (weight > 0) {
        unmatched ^=
            hash(std::string_view(reinterpret_cast<const char*>(edge.data()), sizeof edge));
      }
    });
  }
  if (has_loops) weights.diag().zeros();
  weights.remove_zeros();
  if (unmatched != 0) weights = symmetrized(weights);
  weights_ = std::make_shared<const arma::sp_mat>(std::move(weights));
}

}  // namespace semisup
