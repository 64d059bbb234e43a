#include "model/prepared_model.hpp"

#include "model/blend_model.hpp"
#include "model/kinds.hpp"

namespace semisup {

PreparedModel::PreparedModel(Steps steps)
    : PipelineModel(
          steps.selection ? steps.selection->inputs() : steps.preparation.scaling->inputs(),
          steps.inner->classes()),
      steps_(std::move(steps)) {
  const auto& [selection, preparation, representation, inner, power, least] = steps_;
  const std::size_t width = preparation.scaling->inputs();
  require_consistent(
      (!selection || selection->outputs() == width) &&
          (!preparation.clipping || preparation.clipping->inputs() == width) &&
          preparation.familiarity->dimensions() == width &&
          (!representation || representation->inputs() == width) &&
          inner->dimensions() == (representation ? representation->outputs() : width) &&
          least >= 0 && power.value_or(1) > 0 && power.value_or(1) < 1e6,
      kind);
}

ModelPtr PreparedModel::load(const Record& record) {
  Steps steps{.inner = load_model(record.child("model"))};
  Preparation& preparation = steps.preparation;
  preparation.scaling = Scaling::load(record.child("transform"));
  preparation.familiarity =
      std::make_shared<Familiarity>(Familiarity::load(record.child("familiarity")));
  preparation.keeps_gaps = record.has("keeps-gaps");
  if (record.has("clipping")) preparation.clipping = Clipping::load(record.child("clipping"));
  if (record.has("selection")) steps.selection = Selection::load(record.child("selection"));
  if (record.has("representation")) {
    steps.representation = load_transform(record.child("representation"));
  }
  if (record.has("power")) steps.power = record.number("power");
  if (record.has("min-confidence")) steps.min_confidence = record.number("min-confidence");
  if (steps.min_confidence > 1) steps.min_confidence = arma::datum::inf;
  return std::make_shared<PreparedModel>(std::move(steps));
}

Record PreparedModel::record() const {
  const auto& [selection, preparation, representation, inner, power, least] = steps_;
  Record record(kind);
  record.set_child("transform", preparation.scaling->record())
      .set_child("familiarity", preparation.familiarity->record())
      .set_child("model", to_record(*inner));
  if (preparation.keeps_gaps) record.set("keeps-gaps", 1.0);
  if (preparation.clipping) record.set_child("clipping", preparation.clipping->record());
  if (selection) record.set_child("selection", selection->record());
  if (representation) record.set_child("representation", representation->record());
  if (power) record.set("power", *power);
  if (least > 0) record.set("min-confidence", std::min(least, 2.0));  // a record is finite
  return record;
}

Features PreparedModel::selected(const Features& features, const Context& context) const {
  return steps_.selection ? steps_.selection->apply(features, context) : features;
}

Features PreparedModel::transform(const Features& features, const Context& context) const {
  if (features.dimensions() != dimensions()) {
    fail("the model takes {} features, but these rows have {}", dimensions(),
         features.dimensions());
  }
  const SerialBlas serial_blas;
  const Features prepared = steps_.preparation.apply(selected(features, context), context);
  return steps_.representation ? steps_.representation->apply(prepared, context) : prepared;
}

arma::mat PreparedModel::inverse_transform(const arma::mat& points) const {
  if (steps_.representation) throw Error("a learned representation cannot be undone");
  const Scaling& scaling = *steps_.preparation.scaling;
  if (points.n_rows != scaling.outputs()) {
    fail("the inner model has {} features, but these points have {}", scaling.outputs(),
         points.n_rows);
  }
  arma::mat restored = scaling.undo(points);
  if (!steps_.selection) return restored;
  arma::mat all(dimensions(), points.n_cols);
  all.rows(steps_.selection->kept()) = restored;
  return all;
}

arma::mat PreparedModel::do_predict(const Features& features, const Context& context) const {
  const arma::mat probabilities = inner().predict(transform(features, context), context);
  return steps_.power ? tempered(probabilities, *steps_.power) : probabilities;
}

arma::uvec PreparedModel::do_unfamiliar(const Features& features, const Context& context) const {
  return steps_.preparation.unfamiliar(selected(features, context), context);
}

}  // namespace semisup
