#pragma once

#include <semisup/learner.hpp>

#include "core/record.hpp"

namespace semisup {

/// Another model under other priors: each class's probability is multiplied by a factor.
class ShareModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "shares";

  ShareModel(ModelPtr inner, arma::vec factors);
  static ModelPtr load(const Record& record);

  bool accepts_missing() const override { return inner_->accepts_missing(); }
  std::size_t kept_rows() const override { return inner_->kept_rows(); }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;

  ModelPtr inner_;
  arma::vec factors_;
};

/// Multiplies each class's probability by a factor, in the answers and in the model.
void scale_classes(Fit& fit, const arma::vec& factors);

/// If the problem has known shares, scales the fit's classes so that its probabilities and the
/// given labels add up to them. Of all such answers it is the nearest to the fit's own, in
/// Kullback–Leibler divergence.
void match_shares(Fit& fit, const Problem& problem);

}  // namespace semisup
