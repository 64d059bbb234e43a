#include "model/rest_model.hpp"

#include "model/kinds.hpp"

namespace semisup {

RestModel::RestModel(ModelPtr with_rest, ModelPtr known)
    : Model(with_rest->dimensions(), with_rest->classes()),
      with_rest_(std::move(with_rest)),
      known_(std::move(known)) {
  require_consistent(known_->dimensions() == dimensions() && known_->classes() + 1 == classes(),
                     kind);
}

ModelPtr RestModel::load(const Record& record) {
  return std::make_shared<RestModel>(load_model(record.child("with-rest")),
                                     load_model(record.child("known")));
}

Record RestModel::record() const {
  return Record(kind)
      .set_child("with-rest", to_record(*with_rest_))
      .set_child("known", to_record(*known_));
}

arma::mat RestModel::combined(const arma::mat& with_rest, const arma::mat& known) {
  return arma::join_cols(known.each_row() % arma::sum(with_rest.head_rows(known.n_rows), 0),
                         with_rest.tail_rows(1));
}

arma::mat RestModel::do_predict(const Features& features, const Context& context) const {
  return combined(with_rest_->predict(features, context), known_->predict(features, context));
}

}  // namespace semisup
