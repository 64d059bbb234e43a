#pragma once

#include <semisup/model.hpp>
#include <vector>

#include "data/transform.hpp"

namespace semisup {

/// A transform, then a model. On a LinearModel it is a kernel machine
/// (the transform gives the kernel's features) or a network (it gives a hidden layer).
class TransformedModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "transformed";

  TransformedModel(TransformPtr transform, ModelPtr inner);
  static ModelPtr load(const Record& record);

  const TransformPtr& transform() const { return transform_; }
  const Model& inner() const { return *inner_; }

  bool accepts_missing() const override {
    return transform_->fills_missing() ||
           (transform_->keeps_missing() && inner_->accepts_missing());
  }
  std::size_t kept_rows() const override { return transform_->kept_rows() + inner_->kept_rows(); }
  std::size_t sources() const override { return inner_->sources(); }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;
  arma::mat do_predict_with(const Features& features, const Votes& votes,
                            const Context& context) const override;

  TransformPtr transform_;
  ModelPtr inner_;
};

/// The steps in their order, and then the model.
ModelPtr after_steps(const std::vector<TransformPtr>& steps, ModelPtr model);

}  // namespace semisup
