#pragma once

#include "model/adjusted_model.hpp"

namespace semisup {

/// A model that numbers the classes otherwise, or knows only those that had a labeled row.
class SubsetModel final : public AdjustedModel {
 public:
  static constexpr const char* kind = "subset";

  /// The inner model's class i is class present[i] of `classes`.
  SubsetModel(const ModelPtr& inner, arma::uvec present, std::size_t classes);
  static ModelPtr load(const Record& record);

  arma::mat adjusted(const arma::mat& probabilities) const override;
  Record record() const override;

 private:
  arma::uvec present_;
};

}  // namespace semisup
