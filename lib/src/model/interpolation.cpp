#include "model/interpolation.hpp"

namespace semisup {

Interpolation::Interpolation(Interpolator interpolator, Features values, std::optional<Own> own)
    : interpolator_(std::move(interpolator)), values_(std::move(values)), own_(std::move(own)) {
  require_consistent(outputs() > 0 && values_.rows() == interpolator_.rows(), kind);
  if (!own_) return;
  const auto& [projection, share] = *own_;
  require_consistent(projection.inputs() == inputs() && projection.outputs() == outputs() &&
                         share >= 0 && share <= 1,
                     kind);
}

TransformPtr Interpolation::load(const Record& record) {
  std::optional<Own> own;
  if (record.has("own")) {
    const TransformPtr projection = Projection::load(record.child("own"));
    own = {dynamic_cast<const Projection&>(*projection), record.number("share")};
  }
  return std::make_shared<Interpolation>(Interpolator::load(record.child("interpolator")),
                                         record.matrix("values"), std::move(own));
}

Record Interpolation::record() const {
  Record record(kind);
  record.set_child("interpolator", interpolator_.record()).set("values", values_.dense());
  if (own_) record.set_child("own", own_->projection.record()).set("share", own_->share);
  return record;
}

Features Interpolation::apply(const Features& features, const Context& context) const {
  Interpolator::Result found = interpolator_(values_.dense(), features, context);
  if (own_) {
    arma::mat steps = own_->share * (own_->projection.map()(features, context) - found.means);
    steps.cols(arma::find(found.is_stored)).zeros();
    found.means += steps;
  }
  return std::move(found.means);
}

}  // namespace semisup
