#pragma once

#include <semisup/learner.hpp>

#include "model/adjusted_model.hpp"

namespace semisup {

/// Another model under other priors: each class's probability is multiplied by a factor.
class ShareModel final : public AdjustedModel {
 public:
  static constexpr const char* kind = "shares";

  ShareModel(const ModelPtr& inner, arma::vec factors);
  static ModelPtr load(const Record& record);

  arma::mat adjusted(const arma::mat& probabilities) const override;
  Record record() const override;

 private:
  arma::vec factors_;
};

/// Multiplies each class's probability by a factor, in the answers and in the model.
void scale_classes(Fit& fit, const arma::vec& factors);

/// If the problem has known shares, scales the fit's classes so that its probabilities and the
/// given labels add up to them. Of all such answers it is the nearest to the fit's own, in
/// Kullback–Leibler divergence.
void match_shares(Fit& fit, const Problem& problem);

}  // namespace semisup
