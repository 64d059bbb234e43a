#include "model/graph_model.hpp"

#include "data/limits.hpp"

namespace semisup {

GraphModel::GraphModel(Interpolator interpolator, arma::mat probabilities)
    : Model(interpolator.dimensions(), probabilities.n_rows),
      interpolator_(std::move(interpolator)),
      probabilities_(std::move(probabilities)) {
  require_consistent(classes() >= 2 && probabilities_.n_cols == interpolator_->rows() &&
                         probabilities_.min() >= 0 &&
                         arma::all(arma::abs(arma::sum(probabilities_, 0) - 1) < 1e-9),
                     kind);
}

GraphModel::GraphModel(std::size_t classes) : Model(0, classes) {
  require_consistent(classes >= 2 && classes <= max_classes, kind);
}

ModelPtr GraphModel::load(const Record& record) {
  if (record.has("classes")) return std::make_shared<GraphModel>(record.count("classes"));
  return std::make_shared<GraphModel>(Interpolator::load(record.child("interpolator")),
                                      record.matrix("probabilities"));
}

Record GraphModel::record() const {
  Record record(kind);
  if (interpolator_) {
    record.set_child("interpolator", interpolator_->record()).set("probabilities", probabilities_);
  } else {
    record.set("classes", static_cast<double>(classes()));
  }
  return record;
}

arma::mat GraphModel::do_predict(const Features& features, const Context& context) const {
  return (*interpolator_)(probabilities_, features, context).means;
}

}  // namespace semisup
