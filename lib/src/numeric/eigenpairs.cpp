#include "numeric/eigenpairs.hpp"

#include <cmath>

#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "numeric/checked.hpp"
#include "numeric/view.hpp"

// Subspace iteration with a Chebyshev filter (Zhou, Saad, Tiago and Chelikowsky 2006). Unlike
// Lanczos iteration it finds repeated eigenvalues, and its products take many vectors at once.

namespace semisup {
namespace {

Eigenpairs dense_eigenpairs(const CompressedRows& matrix) {
  arma::mat dense(matrix.size(), matrix.size(), arma::fill::eye);
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for_each_entry(matrix, i, [&](std::size_t j, double value) { dense.at(j, i) -= value; });
  }
  Eigenpairs pairs;
  symmetric_eigenpairs(pairs.values, pairs.vectors, dense, "the graph");
  arma::inplace_trans(pairs.vectors);
  return pairs;
}

/// Applies to each row a polynomial in I − S that stays within ±1 on [cut, 2] and grows below it.
void chebyshev_filter(arma::mat& basis, const CompressedRows& matrix, double cut,
                      const Context& context) {
  // It maps [cut, 2] to [1, −1] by slope · S + shift. More growth would drown the weak directions.
  constexpr double growth = 1e6;
  const double slope = 2 / (2 - cut);
  const double shift = cut / (2 - cut);
  const double degree = std::clamp(std::acosh(growth) / std::acosh(slope + shift), 2.0, 200.0);
  const Blocks panels{basis.n_rows, 16};
  for (std::size_t panel = 0; panel < panels.count(); ++panel) {
    arma::mat current = basis.rows(panels[panel].begin, panels[panel].last());
    arma::mat previous(arma::size(current));
    for (int step = 1; step <= degree; ++step) {
      const Blend blend = step == 1 ? Blend{slope, shift, 0} : Blend{2 * slope, 2 * shift, -1};
      parallel_for(context, node_blocks(matrix), [&](Block block) {
        blend_product(matrix, blend, current.n_rows, current.memptr(), previous.colptr(block.begin),
                      block.begin, block.end);
      });
      current.swap(previous);
    }
    basis.rows(panels[panel].begin, panels[panel].last()) = current;
  }
}

/// Turns the rows into the best orthonormal eigenvectors within their span.
void rayleigh_ritz(Eigenpairs& pairs, const CompressedRows& matrix, const Context& context) {
  arma::mat& basis = pairs.vectors;
  const std::size_t width = basis.n_rows;
  const Blocks blocks{matrix.size(), 512};
  const arma::mat products =
      parallel_sum(context, blocks, arma::mat(width, 2 * width), [&](Block block, arma::mat& sum) {
        const arma::mat part = columns_of(basis, block);
        sum.head_cols(width) += part * part.t();
        sum.tail_cols(width) += part * (part - times(basis, matrix, block)).t();
      });
  const arma::mat unit = arma::diagmat(1 / arma::sqrt(products.diag()));
  arma::vec lengths;
  arma::mat turn;
  symmetric_eigenpairs(lengths, turn, unit * products.head_cols(width) * unit, "the graph");
  const arma::mat whiten =
      unit * turn * arma::diagmat(1 / arma::sqrt(arma::clamp(lengths, 1e-14, arma::datum::inf)));
  symmetric_eigenpairs(pairs.values, turn, whiten.t() * products.tail_cols(width) * whiten,
                       "the graph");
  turn = (whiten * turn).t();
  parallel_for(context, blocks, [&](Block block) {
    const arma::mat turned = turn * columns_of(basis, block);
    columns_of(basis, block) = turned;
  });
}

arma::vec eigen_residuals(const Eigenpairs& pairs, const CompressedRows& matrix,
                          const Context& context) {
  const arma::vec of_matrix = 1 - pairs.values;
  return arma::sqrt(parallel_sum(
      context, Blocks{matrix.size(), 512}, arma::vec(of_matrix.n_elem),
      [&](Block block, arma::vec& sum) {
        const arma::mat image = times(pairs.vectors, matrix, block);
        for (std::size_t i = 0; i < block.size(); ++i) {
          sum += arma::square(image.col(i) - of_matrix % pairs.vectors.col(block.begin + i));
        }
      }));
}

Eigenpairs filtered_eigenpairs(const CompressedRows& matrix, std::size_t count, std::size_t width,
                               const Context& context) {
  constexpr std::size_t max_rounds = 30;
  Random random(0, "eigenpairs");
  Eigenpairs pairs{.vectors = arma::mat(width, matrix.size()), .converged = false};
  pairs.vectors.imbue([&] { return random.uniform() - 0.5; });
  double cut = 1;
  for (std::size_t round = 0; round < max_rounds && !pairs.converged; ++round) {
    report_progress(context, {"finding eigenvectors", round, max_rounds});
    chebyshev_filter(pairs.vectors, matrix, cut, context);
    rayleigh_ritz(pairs, matrix, context);
    cut = std::clamp(pairs.values.back(), 1e-5, 1.5);
    // The first rounds start from nearly dependent rows, and leave them not quite orthogonal.
    pairs.converged =
        round >= 2 && eigen_residuals(pairs, matrix, context).head(count).max() <= 1e-3 * cut;
  }
  return pairs;
}

}  // namespace

Eigenpairs smallest_eigenpairs(const CompressedRows& matrix, std::size_t count,
                               const Context& context) {
  const std::size_t size = matrix.size();
  count = std::min(count, size);
  if (count == 0) return {.vectors = arma::mat(0, size)};
  // Spare vectors open a gap between the wanted eigenvalues and those that the filter damps.
  const std::size_t width = Blocks{count + count / 5 + 8, 16}.count() * 16;
  const bool small = size <= 3 * width;
  require_memory(8.0 * size * (small ? 5 * size : width + count + 32), "finding the eigenvectors",
                 "ask for fewer");
  Eigenpairs pairs =
      small ? dense_eigenpairs(matrix) : filtered_eigenpairs(matrix, count, width, context);
  return {arma::clamp(pairs.values.head(count), 0, 2), pairs.vectors.head_rows(count),
          pairs.converged};
}

}  // namespace semisup
