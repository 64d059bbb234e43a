#pragma once

#include <armadillo>
#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/method.hpp>

namespace semisup {

/// The first three are one matrix for all classes.
enum class Covariance { shared, diagonal, spherical, per_class };
enum class Assignment { soft, hard };
enum class Init { labeled, random };
enum class Tails { gaussian, student };

/// Each class is a Gaussian. Starting from the labeled rows, EM maximizes
///
///     Σ_labeled log π_y N(x; μ_y, Σ) + unlabeled_weight · Σ_unlabeled log Σ_k π_k N(x; μ_k, Σ)
///
/// plus the log of a prior. Columns of categories and of text (Problem::columns) multiply each
/// density by a multinomial, and missing numbers are marginalized. The model is a GaussianModel,
/// unless the features were reduced.
struct SEMISUP_API GaussianEmOptions {
  /// Σ = (1 − shrinkage) · estimate + shrinkage · mean column variance · I. 0 is plain maximum
  /// likelihood. Unset: the identity counts as much as one row for every four features.
  std::optional<double> shrinkage{};
  /// The weight of one unlabeled row. Unset: the one that predicts held-out labels best, so
  /// that clusters which are not the classes cannot overrule the labels.
  std::optional<double> unlabeled_weight{};
  Covariance covariance = Covariance::shared;
  /// Gaussians in each class.
  std::size_t components = 1;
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
};
using GaussianEm = Method<GaussianEmOptions>;
extern template class Method<GaussianEmOptions>;

/// Linear discriminant analysis: GaussianEm before its first step.
struct SEMISUP_API LdaOptions {
  std::optional<double> shrinkage{};
  Covariance covariance = Covariance::shared;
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

/// A mixture of Gaussians, in the features' own units. With one component for each class,
/// component k is class k.
///
///     arma::mat means = fit.model_as<semisup::GaussianModel>().means();
class SEMISUP_API GaussianModel : public Model {
 public:
  /// One for each component; they sum to 1.
  virtual arma::vec priors() const = 0;
  /// dimensions() × components. A category or a word has its probability here, and a number that
  /// was mapped to normal scores its median.
  virtual arma::mat means() const = 0;
  /// Zero in the rows and columns of constant features, categories and words. For a mapped number
  /// it is that of the scores, and for Student's t it is the scatter.
  virtual arma::mat covariance(std::size_t component) const = 0;
  /// classes() × components: the probability of each class, given the component.
  virtual arma::mat votes() const = 0;

 protected:
  using Model::Model;
};

}  // namespace semisup
