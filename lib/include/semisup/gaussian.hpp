#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/gaussian_model.hpp>
#include <semisup/method.hpp>

namespace semisup {

/// The first three are one matrix for all classes. `automatic` tries them all on held-out labels.
enum class Covariance { shared, diagonal, spherical, per_class, per_class_diagonal, automatic };

/// What the covariance is drawn toward, and how far if no shrinkage is given.
enum class CovariancePrior {
  /// The one that predicts held-out labels best; `weak` if a shrinkage is given.
  automatic,
  /// A sphere of the columns' mean variance, which counts as one row for every four numbers.
  weak,
  /// The same sphere, which counts twice as much as the rows.
  strong,
  /// The covariance of all rows, counted like `weak`. It keeps narrow directions narrow.
  total,
};

enum class Assignment { soft, hard };
enum class Init { labeled, random };
enum class Tails { gaussian, student };

/// Each class is a Gaussian. Starting from the labeled rows, EM maximizes
///
///     Σ_labeled log π_y N(x; μ_y, Σ) + unlabeled_weight · Σ_unlabeled log Σ_k π_k N(x; μ_k, Σ)
///
/// plus the log of a prior. Columns of categories and of text (Problem::columns) multiply each
/// density by a multinomial, and missing numbers are marginalized. The model is a GaussianModel.
struct SEMISUP_API GaussianEmOptions {
  /// Σ = (1 − shrinkage) · estimate + shrinkage · prior. 0 is plain maximum likelihood. Unset: as
  /// `covariance_prior` says.
  std::optional<double> shrinkage{};
  /// The weight of one unlabeled row. Unset: the one that predicts held-out labels best, so
  /// that clusters which are not the classes cannot overrule the labels.
  std::optional<double> unlabeled_weight{};
  Covariance covariance = Covariance::shared;
  /// Gaussians in each class. Unset: as many as predict held-out labels best.
  std::optional<std::size_t> components = 1;
  Assignment assignment = Assignment::soft;
  Init init = Init::labeled;
  /// Further starts, if the start is random; the highest objective wins.
  std::size_t restarts = 0;
  /// Keep the classes' shares of the labels as their priors. Problem::shares go before this.
  bool fixed_priors = true;
  /// Stop when priors and means move less than this, in units of the data's spread.
  double tolerance = 1e-6;
  std::size_t max_iterations = 500;
  /// Each mean counts this many rows at the center of the data as its own. Unset: d / (d + 16) for
  /// d numbers if `shrinkage` is unset too and unlabeled rows count; otherwise 0.
  std::optional<double> mean_shrinkage{};
  /// Replace skewed numbers by the normal quantiles of their ranks, unless `shrinkage` is 0.
  bool normal_scores = true;
  /// Under Student's t, with these degrees of freedom, an outlier counts for little.
  Tails tails = Tails::gaussian;
  double degrees = 4;
  /// Loog's contrastive pessimistic estimate: whatever the unlabeled rows' classes are, the
  /// likelihood of all rows is at least the supervised fit's. An unset weight is then 1.
  bool safe = false;
  /// Extrapolate the steps where that raises the objective, and on many rows take the early ones in
  /// single precision. Without this, every step is the textbook's.
  bool accelerate = true;
  CovariancePrior covariance_prior = CovariancePrior::automatic;
  /// The classes differ only in this many leading principal components, outside which Σ is a
  /// sphere. Unset: in all directions, unless the numbers are too many for the rows.
  std::optional<std::size_t> rank{};
  /// Fill in GaussianModel::summary(), which takes one more pass over the rows.
  bool summarize = true;
};
using GaussianEm = Method<GaussianEmOptions>;
extern template class Method<GaussianEmOptions>;

/// Linear discriminant analysis and its kin: GaussianEm on the labeled rows alone.
struct SEMISUP_API LdaOptions {
  std::optional<double> shrinkage{};
  Covariance covariance = Covariance::shared;
  std::optional<std::size_t> components = 1;
  CovariancePrior covariance_prior = CovariancePrior::automatic;
  std::optional<std::size_t> rank{};
  bool summarize = true;
};
using Lda = Method<LdaOptions>;
extern template class Method<LdaOptions>;

/// Fits a mixture to all rows without their labels; then the labels in each cluster vote.
struct SEMISUP_API ClusterThenLabelOptions {
  /// Unset: two for each class.
  std::optional<std::size_t> clusters{};
  std::optional<double> shrinkage{};
  Covariance covariance = Covariance::shared;
  std::size_t restarts = 2;
  double tolerance = 1e-4;
  std::size_t max_iterations = 500;
};
using ClusterThenLabel = Method<ClusterThenLabelOptions>;
extern template class Method<ClusterThenLabelOptions>;

}  // namespace semisup
