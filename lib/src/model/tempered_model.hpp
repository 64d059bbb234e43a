#pragma once

#include "model/adjusted_model.hpp"

namespace semisup {

/// Each column to the power of the inverse temperature, scaled to sum 1: surer above 1, and less
/// sure below. A column of zeros stays.
arma::mat tempered(const arma::mat& probabilities, double inverse_temperature);

/// Another model after temperature scaling, which changes no answer.
class TemperedModel final : public AdjustedModel {
 public:
  static constexpr const char* kind = "tempered";

  TemperedModel(const ModelPtr& inner, double inverse_temperature);
  static ModelPtr load(const Record& record);
  /// Formats 1 and 2 hold the inverse temperature in the record of the model around it, if at all.
  static ModelPtr around(ModelPtr inner, const Record& record);

  arma::mat adjusted(const arma::mat& probabilities) const override;
  Record record() const override;

 private:
  double inverse_temperature_;
};

}  // namespace semisup
