#pragma once

#include <semisup/dataset.hpp>
#include <semisup/model_file.hpp>

#include "data/scaling.hpp"
#include "data/selection.hpp"
#include "model/mixture_model.hpp"

namespace semisup {

/// A mixture, seen through the selections and scalings that a model puts before it.
class TableMixture final : public GaussianModel {
 public:
  /// As gaussians_of().
  static std::shared_ptr<const TableMixture> of(const ModelPtr& model, const Schema& schema);
  TableMixture(const ModelPtr& whole, const Schema& schema);

  arma::uvec numbers() const override { return features_(own_->numbers()); }
  arma::uvec mapped() const override { return features_(own_->mapped()); }
  arma::vec priors() const override { return own_->priors(); }
  arma::mat means() const override;
  arma::mat covariance(std::size_t component) const override;
  std::size_t covariances() const override { return own_->covariances(); }
  arma::mat votes() const override { return votes_; }
  arma::mat coefficients() const override;
  arma::vec log_densities(const Features& features, const Context& context) const override;
  arma::mat discriminants(const Features& features, const Context& context) const override;
  std::optional<MixtureSummary> summary() const override;
  std::shared_ptr<const GaussianModel> labels_alone() const override { return without_unlabeled(); }
  std::shared_ptr<const TableMixture> without_unlabeled() const;
  bool accepts_missing() const override { return true; }

  /// The mixture itself, and the rows as it takes them.
  const MixtureModel& own() const { return *own_; }
  Features prepared(const Features& features, const Context& context) const;
  /// A number is origin + unit times the mixture's own. Both are in the order of numbers().
  arma::vec origins() const { return origins_(own_->numbers()); }
  arma::vec units() const { return units_(own_->numbers()); }

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;
  /// Null if the model is of another kind. `prepared` says that a pipeline has been passed.
  const MixtureModel* descend(const Model& model, bool prepared);
  void pass(const Selection& selection);
  void pass(const Scaling& scaling);
  arma::vec log_units() const;

  /// It owns all that the pointers and steps refer to.
  ModelPtr whole_;
  const MixtureModel* own_ = nullptr;
  std::vector<std::function<Features(const Features&, const Context&)>> steps_;
  /// For each of the mixture's features: which of the table's it is, and how it was scaled.
  arma::uvec features_;
  arma::vec origins_;
  arma::vec units_;
  /// The features that some row uses. The others are always 0.
  arma::uvec used_;
  /// classes × the mixture's classes, and × its components.
  arma::mat classes_;
  arma::mat votes_;
};

}  // namespace semisup
