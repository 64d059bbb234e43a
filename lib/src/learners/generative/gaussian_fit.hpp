#pragma once

#include <semisup/gaussian.hpp>

#include "learners/generative/mixture_rows.hpp"
#include "model/mixture_model.hpp"

namespace semisup {

struct GaussianFit {
  std::shared_ptr<const MixtureModel> model;
  Summary summary;
  /// As MixtureSearch::held_out(); may be empty.
  arma::mat held_out{};
};

/// Past this width the d³ of a factorization would take most of the time.
inline constexpr std::size_t widest_dense_gaussian = 2048;

/// The rows as a fit with these options sees them: mapped, and reduced if they are too wide. Each
/// fills in the rank if it reduces them, and the second refers to `source`.
MixtureRows rows_for(GaussianEmOptions& options, const Problem& problem, const Context& context);
MixtureRows rows_for(GaussianEmOptions& options, const RowSource& source, const Context& context);

/// Fills in the options that it chooses. Every process that shares the rows gets the same fit.
GaussianFit fit_gaussians(GaussianEmOptions& options, const MixtureRows& rows,
                          const Context& context);

/// The same from a Problem or a RowSource.
GaussianFit fit_gaussians(GaussianEmOptions& options, const auto& data, const Context& context) {
  return fit_gaussians(options, rows_for(options, data, context), context);
}

GaussianFit fit_gaussians(LdaOptions& options, const auto& data, const Context& context) {
  GaussianEmOptions em{.shrinkage = options.shrinkage,
                       .unlabeled_weight = 0,
                       .covariance = options.covariance,
                       .components = options.components,
                       .normal_scores = false,
                       .covariance_prior = options.covariance_prior,
                       .rank = options.rank,
                       .summarize = options.summarize};
  GaussianFit fit = fit_gaussians(em, data, context);
  options = {em.shrinkage,        em.covariance, em.components,
             em.covariance_prior, em.rank,       em.summarize};
  return fit;
}

}  // namespace semisup
