#pragma once

#include <semisup/context.hpp>
#include <semisup/features.hpp>

// The products through which learners read features, so that none is written once for dense and
// once for sparse storage. X is dimensions × rows. All are threaded.

namespace semisup {

/// W X, for W of any height × dimensions: scores for every row.
arma::mat project(const arma::mat& weights, const Features& features, const Context& context);

/// R Xᵀ, for R of any height × rows: weighted sums of the rows, as in a gradient.
arma::mat weighted_sums(const arma::mat& weights, const Features& features, const Context& context);

/// Σ (x − center)(x − center)ᵀ, with each row counted by its weight if there are any.
arma::mat scatter(const Features& features, const arma::vec& center, const Context& context,
                  const arma::vec& weights = {});

/// ‖a_i − b_j‖², a.rows() × b.rows(). It is serial: call it on blocks of `b`.
arma::mat squared_distances(const Features& a, const Features& b);

/// Rows [begin, end). Dense ones may be a view, valid while `features` is.
Features row_range(const Features& features, std::size_t begin, std::size_t end);

}  // namespace semisup
