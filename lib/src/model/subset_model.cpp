#include "model/subset_model.hpp"

#include "data/limits.hpp"
#include "model/kinds.hpp"

namespace semisup {

SubsetModel::SubsetModel(const ModelPtr& inner, arma::uvec present, std::size_t classes)
    : AdjustedModel(inner, classes), present_(std::move(present)) {
  require_consistent(present_.n_elem == inner->classes() &&
                         arma::unique(present_).eval().n_elem == present_.n_elem &&
                         classes <= max_classes,
                     kind);
}

ModelPtr SubsetModel::load(const Record& record) {
  const std::size_t classes = record.count("classes");
  return std::make_shared<SubsetModel>(load_model(record.child("model")),
                                       record.indices("present", classes), classes);
}

Record SubsetModel::record() const {
  return Record(kind)
      .set("classes", static_cast<double>(classes()))
      .set("present", present_)
      .set_child("model", to_record(inner()));
}

arma::mat SubsetModel::adjusted(const arma::mat& probabilities) const {
  arma::mat all(classes(), probabilities.n_cols);
  all.rows(present_) = probabilities;
  return all;
}

}  // namespace semisup
