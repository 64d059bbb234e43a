#include "model/transformed_model.hpp"

#include "model/kinds.hpp"
#include "model/prepared_model.hpp"

namespace semisup {

TransformedModel::TransformedModel(TransformPtr transform, ModelPtr inner)
    : Model(transform->inputs(), inner->classes()),
      transform_(std::move(transform)),
      inner_(std::move(inner)) {
  require_consistent(inner_->dimensions() == transform_->outputs(), kind);
}

ModelPtr TransformedModel::load(const Record& record) {
  // Format 1 saved a pipeline's model as this kind.
  if (record.has("familiarity")) return PreparedModel::load(record);
  return std::make_shared<TransformedModel>(load_transform(record.child("transform")),
                                            load_model(record.child("model")));
}

Record TransformedModel::record() const {
  return Record(kind)
      .set_child("transform", transform_->record())
      .set_child("model", to_record(*inner_));
}

arma::mat TransformedModel::do_predict(const Features& features, const Context& context) const {
  return inner_->predict(transform_->apply(features, context), context);
}

arma::mat TransformedModel::do_predict_with(const Features& features, const Votes& votes,
                                            const Context& context) const {
  return inner_->predict_with(transform_->apply(features, context), votes, context);
}

ModelPtr after_steps(const std::vector<TransformPtr>& steps, ModelPtr model) {
  for (std::size_t i = steps.size(); i-- > 0;) {
    model = std::make_shared<TransformedModel>(steps[i], model);
  }
  return model;
}

}  // namespace semisup
