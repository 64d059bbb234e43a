#pragma once

#include <semisup/model.hpp>

#include "core/record.hpp"

namespace semisup {

/// Another model of the same features, whose probabilities are mapped to others.
class AdjustedModel : public Model, public Recordable {
 public:
  const Model& inner() const { return *inner_; }
  /// The map, on any of the inner model's probabilities.
  virtual arma::mat adjusted(const arma::mat& probabilities) const = 0;

  bool accepts_missing() const final { return inner_->accepts_missing(); }
  double min_confidence() const final { return inner_->min_confidence(); }
  std::size_t kept_rows() const final { return inner_->kept_rows(); }
  std::size_t sources() const final { return inner_->sources(); }

 protected:
  AdjustedModel(const ModelPtr& inner, std::size_t classes)
      : Model(inner->dimensions(), classes), inner_(inner) {}

 private:
  arma::mat do_predict(const Features& features, const Context& context) const final {
    return adjusted(inner_->predict(features, context));
  }
  arma::mat do_predict_with(const Features& features, const Votes& votes,
                            const Context& context) const final {
    return adjusted(inner_->predict_with(features, votes, context));
  }
  arma::uvec do_unfamiliar(const Features& features, const Context& context) const final {
    return inner_->unfamiliar(features, context);
  }

  ModelPtr inner_;
};

}  // namespace semisup
