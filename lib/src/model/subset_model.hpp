#pragma once

#include <semisup/model.hpp>

#include "core/record.hpp"

namespace semisup {

/// A model that knows only some of the classes, because the others had no labeled row.
class SubsetModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "subset";

  /// The inner model's class i is class present[i] of `classes`.
  SubsetModel(ModelPtr inner, arma::uvec present, std::size_t classes);
  static ModelPtr load(const Record& record);

  /// The inner model's probabilities, with zeros for the other classes.
  arma::mat widen(const arma::mat& probabilities) const;

  bool accepts_missing() const override { return inner_->accepts_missing(); }
  double min_confidence() const override { return inner_->min_confidence(); }
  std::size_t kept_rows() const override { return inner_->kept_rows(); }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;
  arma::uvec do_unfamiliar(const Features& features, const Context& context) const override;

  ModelPtr inner_;
  arma::uvec present_;
};

}  // namespace semisup
