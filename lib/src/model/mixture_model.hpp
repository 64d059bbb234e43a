#pragma once

#include <semisup/gaussian_model.hpp>

#include "core/record.hpp"
#include "data/normalized.hpp"
#include "model/mixture_parts.hpp"
#include "model/mixture_scores.hpp"

namespace semisup {

class MixtureModel;

/// What a fit found out about its mixture.
struct MixtureFindings {
  MixtureSummary summary;
  /// For each feature, the weight of the rows in whose likelihood it is a number. A change of units
  /// moves the log-likelihood by as many times its logarithm.
  arma::vec observed;
  std::shared_ptr<const MixtureModel> labels_alone{};
};

/// mixture_model.cpp predicts and saves it, and mixture_parameters.cpp reads it.
class MixtureModel final : public GaussianModel, public Recordable {
 public:
  static constexpr const char* kind = "mixture";

  /// The mixture describes the `varying` elements of x − center, where x is the numbers of `parts`.
  MixtureModel(MixtureParts parts, arma::vec center, arma::uvec varying, Mixture mixture,
               arma::mat votes);
  static ModelPtr load(const Record& record);

  arma::uvec numbers() const override { return parts_.number_features(); }
  arma::uvec mapped() const override { return numbers()(parts_.normal_scores().features()); }
  arma::vec priors() const override { return mixture_.priors; }
  arma::mat means() const override;
  arma::mat covariance(std::size_t component) const override;
  std::size_t covariances() const override { return mixture_.covariances.size(); }
  arma::mat votes() const override { return votes_; }
  arma::mat coefficients() const override;
  arma::vec log_densities(const Features& features, const Context& context) const override;
  arma::mat discriminants(const Features& features, const Context& context) const override;
  std::optional<MixtureSummary> summary() const override;
  std::shared_ptr<const GaussianModel> labels_alone() const override {
    return findings_ ? findings_->labels_alone : nullptr;
  }

  /// The same components, standing for other classes.
  std::shared_ptr<const MixtureModel> with_votes(arma::mat votes) const;
  std::shared_ptr<const MixtureModel> with(std::optional<MixtureFindings> findings) const;

  const MixtureParts& parts() const { return parts_; }
  const Mixture& mixture() const { return mixture_; }
  const Densities& densities() const { return densities_; }
  const std::optional<MixtureFindings>& findings() const { return findings_; }

  /// From the numbers of `parts` to the mixture's coordinates.
  arma::mat centered(arma::mat numbers) const;
  /// The rows in the mixture's coordinates, with each gap at its expected value.
  arma::mat coordinates(const Features& features) const;
  MixtureScores scored(const Features& features) const;
  /// Displacements in the mixture's coordinates, one in each column, as those of numbers().
  arma::mat along_numbers(const arma::mat& displacements) const;
  /// numbers() × components, before any map is undone.
  arma::mat mean_scores() const;

  /// coefficients(), for features that are plain numbers.
  Affine linear_scores() const;
  /// components × rows.
  arma::mat posteriors(const Features& features) const;
  bool accepts_missing() const override { return true; }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;

  MixtureParts parts_;
  arma::vec center_;
  arma::uvec varying_;
  Mixture mixture_;
  arma::mat votes_;
  Densities densities_;
  std::optional<MixtureFindings> findings_;
};

}  // namespace semisup
