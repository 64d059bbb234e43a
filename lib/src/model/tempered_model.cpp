#include "model/tempered_model.hpp"

#include "model/kinds.hpp"
#include "numeric/softmax.hpp"

namespace semisup {

arma::mat tempered(const arma::mat& probabilities, double inverse_temperature) {
  // The floor lets a high temperature soften even a method that only ever says 0 or 1.
  arma::mat result = softmax(inverse_temperature * arma::log(probabilities + 1e-30));
  result.cols(arma::find(arma::sum(probabilities, 0) == 0)).zeros();
  return result;
}

TemperedModel::TemperedModel(const ModelPtr& inner, double inverse_temperature)
    : AdjustedModel(inner, inner->classes()), inverse_temperature_(inverse_temperature) {
  require_consistent(inverse_temperature > 0 && inverse_temperature < 1e6, kind);
}

ModelPtr TemperedModel::load(const Record& record) {
  return around(load_model(record.child("model")), record);
}

ModelPtr TemperedModel::around(ModelPtr inner, const Record& record) {
  if (!record.has("power")) return inner;
  return std::make_shared<TemperedModel>(inner, record.number("power"));
}

Record TemperedModel::record() const {
  return Record(kind).set("power", inverse_temperature_).set_child("model", to_record(inner()));
}

arma::mat TemperedModel::adjusted(const arma::mat& probabilities) const {
  return tempered(probabilities, inverse_temperature_);
}

}  // namespace semisup
