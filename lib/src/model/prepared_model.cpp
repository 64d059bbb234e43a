#include "model/prepared_model.hpp"

#include "model/kinds.hpp"
#include "model/precedence.hpp"
#include "model/tempered_model.hpp"

namespace semisup {

PreparedModel::PreparedModel(Steps steps)
    : PipelineModel(
          steps.selection ? steps.selection->inputs() : steps.preparation.scaling->inputs(),
          steps.inner->classes()),
      steps_(std::move(steps)) {
  const auto& [selection, preparation, representation, inner, precedence, familiarity, least] =
      steps_;
  const std::size_t width = preparation.scaling->inputs();
  require_consistent(
      (!selection || selection->outputs() == width) &&
          (!preparation.clipping || preparation.clipping->inputs() == width) &&
          (precedence.empty() || arma::unique(precedence).eval().n_elem == classes()) &&
          (!familiarity || familiarity->dimensions() == dimensions()) &&
          (!representation || representation->inputs() == width) &&
          inner->dimensions() == (representation ? representation->outputs() : width) && least >= 0,
      kind);
}

ModelPtr PreparedModel::load(const Record& record) {
  Steps steps{.inner = TemperedModel::around(load_model(record.child("model")), record)};
  Preparation& preparation = steps.preparation;
  preparation.scaling = Scaling::load(record.child("transform"));
  preparation.keeps_gaps = record.has("keeps-gaps");
  if (record.has("clipping")) preparation.clipping = Clipping::load(record.child("clipping"));
  if (record.has("selection")) steps.selection = Selection::load(record.child("selection"));
  if (record.has("representation")) {
    steps.representation = load_transform(record.child("representation"));
  }
  const bool before_format_3 =
      record.has("familiarity") && record.child("familiarity").kind() != Familiarity::kind;
  if (!before_format_3) steps.precedence = record.indices("precedence", steps.inner->classes());
  if (record.has("familiarity")) {
    const Record& own = record.child("familiarity");
    steps.familiarity = std::make_shared<Familiarity>(
        before_format_3 ? Familiarity::load_anchors(own, {steps.selection, preparation})
                        : Familiarity::load(own));
  }
  if (record.has("min-confidence")) steps.min_confidence = record.number("min-confidence");
  if (steps.min_confidence > 1) steps.min_confidence = arma::datum::inf;
  return std::make_shared<PreparedModel>(std::move(steps));
}

std::size_t PreparedModel::kept_rows() const {
  return steps_.inner->kept_rows() +
         (steps_.representation ? steps_.representation->kept_rows() : 0) +
         (steps_.familiarity ? steps_.familiarity->kept_rows() : 0);
}

Record PreparedModel::record() const {
  const auto& [selection, preparation, representation, inner, precedence, familiarity, least] =
      steps_;
  Record record(kind);
  record.set_child("transform", preparation.scaling->record())
      .set_child("model", to_record(*inner));
  if (preparation.keeps_gaps) record.set("keeps-gaps", 1.0);
  if (preparation.clipping) record.set_child("clipping", preparation.clipping->record());
  if (selection) record.set_child("selection", selection->record());
  if (representation) record.set_child("representation", representation->record());
  record.set("precedence", precedence);
  if (familiarity) record.set_child("familiarity", familiarity->record());
  if (least > 0) record.set("min-confidence", std::min(least, 2.0));  // a record is finite
  return record;
}

const Model& PreparedModel::inner() const {
  const auto* calibrated = dynamic_cast<const TemperedModel*>(steps_.inner.get());
  return calibrated != nullptr ? calibrated->inner() : *steps_.inner;
}

Features PreparedModel::transform(const Features& features, const Context& context) const {
  if (features.dimensions() != dimensions()) {
    fail("the model takes {} features, but these rows have {}", dimensions(),
         features.dimensions());
  }
  const SerialBlas serial_blas;
  const Features prepared = steps_.preparation.apply(
      steps_.selection ? steps_.selection->apply(features, context) : features, context);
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
  return with_ties_broken(steps_.inner->predict(transform(features, context), context),
                          steps_.precedence);
}

arma::mat PreparedModel::do_predict_with(const Features& features, const Votes& votes,
                                         const Context& context) const {
  return with_ties_broken(steps_.inner->predict_with(transform(features, context), votes, context),
                          steps_.precedence);
}

arma::uvec PreparedModel::do_unfamiliar(const Features& features, const Context& context) const {
  return steps_.familiarity ? steps_.familiarity->unfamiliar(features, context) : arma::uvec();
}

}  // namespace semisup
