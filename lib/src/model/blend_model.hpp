#pragma once

#include <semisup/model.hpp>
#include <vector>

#include "core/record.hpp"

namespace semisup {

/// Each column to the given power, scaled to sum 1: surer above 1, and less sure below. A column of
/// zeros stays.
arma::mat tempered(const arma::mat& probabilities, double power);

/// A weighted mean of other models' probabilities, tempered. With one member it is a calibration.
class BlendModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "blend";

  /// The weights are positive, and sum to 1.
  BlendModel(std::vector<ModelPtr> members, arma::vec weights, double power);
  static ModelPtr load(const Record& record);

  bool accepts_missing() const override;
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;
  arma::uvec do_unfamiliar(const Features& features, const Context& context) const override;

  std::vector<ModelPtr> members_;
  arma::vec weights_;
  double power_;
};

}  // namespace semisup
