#pragma once

#include <semisup/model.hpp>

#include "core/record.hpp"

namespace semisup {

/// One model says how probable the last class, the rest, is. Another divides what is left among the
/// known classes.
class RestModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "rest";

  RestModel(ModelPtr with_rest, ModelPtr known);
  static ModelPtr load(const Record& record);

  /// The same from the two models' probabilities.
  static arma::mat combined(const arma::mat& with_rest, const arma::mat& known);

  bool accepts_missing() const override {
    return with_rest_->accepts_missing() && known_->accepts_missing();
  }
  std::size_t kept_rows() const override { return with_rest_->kept_rows() + known_->kept_rows(); }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;

  ModelPtr with_rest_;
  ModelPtr known_;
};

}  // namespace semisup
