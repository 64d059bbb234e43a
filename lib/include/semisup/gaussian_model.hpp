#pragma once

#include <armadillo>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/model.hpp>
#include <string>
#include <vector>

namespace semisup {

struct SavedModel;

/// A structure that `covariance=auto` or `components=auto` tried.
struct TriedStructure {
  std::string spec;
  double bic = 0;
  /// The mean log loss on held-out labels; unset if none could be held out.
  std::optional<double> loss{};
};

/// What the fitted rows say of a GaussianModel.
struct MixtureSummary {
  /// The rows' total weight.
  double rows = 0;
  /// Σ_labeled log π f + Σ_unlabeled log Σ π f, with every row at its full weight and no prior.
  double log_likelihood = 0;
  /// The number of free ones.
  std::size_t parameters = 0;
  /// Standard errors, laid out as GaussianModel::means(), and 0 for a feature that is no number.
  /// Empty if the rows are too few to tell them, or the components too many.
  arma::mat mean_errors{};
  std::vector<TriedStructure> tried{};

  // The rest compares the fit with that of the labeled rows alone.

  /// For each class: the unlabeled rows that it gained and lost, and how far its mean moved, in
  /// standard deviations within a class (the Mahalanobis distance).
  arma::uvec gained{};
  arma::uvec lost{};
  arma::vec moved{};
  /// How many more labels would place the borders as precisely, if the model holds. Unset if there
  /// are no standard errors, or if the labels speak against the model.
  std::optional<double> worth{};

  /// Bayes' information criterion; lower is better.
  double bic() const { return parameters * std::log(rows) - 2 * log_likelihood; }
  std::size_t changed() const { return arma::accu(gained); }
};

/// A mixture of Gaussians, in the units of the features that it takes. With one component for each
/// class, component k is class k. A skewed number may be *mapped* to normal scores of the same mean
/// and variance. All but its mean then describes those scores.
///
///     arma::mat means = fit.model_as<semisup::GaussianModel>().means();
class SEMISUP_API GaussianModel : public Model {
 public:
  /// The features that are Gaussian, and those of them that are mapped. Both ascend.
  virtual arma::uvec numbers() const = 0;
  virtual arma::uvec mapped() const = 0;

  /// One for each component; they sum to 1.
  virtual arma::vec priors() const = 0;
  /// dimensions() × components. A category or a word has its probability here, and a mapped number
  /// its median.
  virtual arma::mat means() const = 0;
  /// Of numbers(), in their order. For Student's t it is the scatter.
  virtual arma::mat covariance(std::size_t component) const = 0;
  /// 1, or one for each of as many equal runs of components.
  virtual std::size_t covariances() const = 0;
  /// classes() × components: the probability of each class, given the component.
  virtual arma::mat votes() const = 0;

  /// components × (dimensions() + 1): the components' log posteriors, but for a constant, are this
  /// times a row with a 1 appended, plus the log probabilities of its categories and words. Empty
  /// unless the components share one Gaussian covariance.
  virtual arma::mat coefficients() const = 0;
  /// log Σ π f(x) for each row.
  virtual arma::vec log_densities(const Features& features, const Context& context = {}) const = 0;
  /// Fisher's discriminant coordinates, with a column for each row. There is one fewer than there
  /// are components, at most. Within a component they have variance 1 and no correlation.
  virtual arma::mat discriminants(const Features& features, const Context& context = {}) const = 0;

  /// Unset unless `em` or `lda` summarized the fit.
  virtual std::optional<MixtureSummary> summary() const = 0;
  /// The fit to the labeled rows alone that the summary compares with. It is not saved, since it
  /// may give single rows away; null where there is none.
  virtual std::shared_ptr<const GaussianModel> labels_alone() const = 0;

 protected:
  using Model::Model;
};

/// The Gaussians inside a model, in the table's own units: before any scaling, and without
/// calibration. A column that the model leaves out has the mean NaN. Null if there are none, or if
/// they are of a learned representation or stand beside a rest class.
///
///     auto gaussians = semisup::gaussians_of(semisup::read_model("wine.model"));
///     auto same = semisup::gaussians_of({fit.model});
SEMISUP_API std::shared_ptr<const GaussianModel> gaussians_of(const SavedModel& saved);

}  // namespace semisup
