#pragma once

#include <semisup/gaussian.hpp>

#include "core/record.hpp"
#include "data/normalized.hpp"
#include "model/mixture.hpp"
#include "model/mixture_parts.hpp"

namespace semisup {

class MixtureModel final : public GaussianModel, public Recordable {
 public:
  static constexpr const char* kind = "mixture";

  /// The mixture describes the `varying` elements of x − center, where x is the numbers of `parts`.
  MixtureModel(MixtureParts parts, arma::vec center, arma::uvec varying, Mixture mixture,
               arma::mat votes);
  static ModelPtr load(const Record& record);

  arma::vec priors() const override { return mixture_.priors; }
  arma::mat means() const override;
  arma::mat covariance(std::size_t component) const override;
  arma::mat votes() const override { return votes_; }

  /// The same components, standing for other classes.
  std::shared_ptr<const MixtureModel> with_votes(arma::mat votes) const {
    return std::make_shared<MixtureModel>(parts_, center_, varying_, mixture_, std::move(votes));
  }

  /// The components' log posteriors, but for a constant, if they share one Gaussian covariance and
  /// the features are plain numbers.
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
};

}  // namespace semisup
