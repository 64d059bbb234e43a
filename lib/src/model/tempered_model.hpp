#pragma once

#include <semisup/model.hpp>

#include "core/record.hpp"

namespace semisup {

/// Each column to the power of the inverse temperature, scaled to sum 1: surer above 1, and less
/// sure below. A column of zeros stays.
arma::mat tempered(const arma::mat& probabilities, double inverse_temperature);

/// Another model after temperature scaling, which changes no answer.
class TemperedModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "tempered";

  TemperedModel(ModelPtr inner, double inverse_temperature);
  static ModelPtr load(const Record& record);
  /// Formats 1 and 2 hold the inverse temperature in the record of the model around it, if at all.
  static ModelPtr around(ModelPtr inner, const Record& record);

  const Model& inner() const { return *inner_; }
  bool accepts_missing() const override { return inner_->accepts_missing(); }
  std::size_t kept_rows() const override { return inner_->kept_rows(); }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;
  arma::uvec do_unfamiliar(const Features& features, const Context& context) const override;

  ModelPtr inner_;
  double inverse_temperature_;
};

}  // namespace semisup
