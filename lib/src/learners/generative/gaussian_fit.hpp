#pragma once

#include <semisup/gaussian.hpp>

#include "learners/generative/mixture_rows.hpp"
#include "model/mixture_model.hpp"

namespace semisup {

struct GaussianFit {
  std::shared_ptr<const MixtureModel> model;
  Summary summary;
};

/// Each fills in the options that it chooses. Every process that shares the rows gets the same fit.
GaussianFit fit_gaussians(GaussianEmOptions& options, const MixtureRows& rows,
                          const Context& context);
GaussianFit fit_gaussians(LdaOptions& options, const MixtureRows& rows, const Context& context);

/// Whether skewed numbers are mapped. Plain maximum likelihood and `lda` take them as they are, and
/// so does the safe mode, which is held against `lda`.
inline bool maps_skewed(const GaussianEmOptions& options) {
  return options.normal_scores && options.shrinkage != 0.0 && !options.safe;
}
inline bool maps_skewed(const LdaOptions& /*options*/) { return false; }

/// Past these widths the d³ of a factorization, or the zeros of sparse rows, would take most of the
/// time, to estimate variances that few rows can tell.
inline constexpr std::size_t widest_dense_gaussian = 2048;
inline constexpr std::size_t widest_sparse_gaussian = 512;

/// Calls `fit` on the problem or, if it has too many numbers for a covariance matrix, on its
/// leading principal components, and adds the probabilities.
Fit fit_narrowed(const Problem& problem, const Context& context,
                 const std::function<Fit(const Problem&)>& fit);

}  // namespace semisup
