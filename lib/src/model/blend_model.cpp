#include "model/blend_model.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "data/products.hpp"
#include "model/kinds.hpp"
#include "model/tempered_model.hpp"

namespace semisup {

BlendModel::BlendModel(std::vector<ModelPtr> members, arma::vec weights)
    : Model(members.at(0)->dimensions(), members.at(0)->classes()),
      members_(std::move(members)),
      weights_(std::move(weights)) {
  const auto fits = [this](const ModelPtr& member) {
    return member->dimensions() == dimensions() && member->classes() == classes();
  };
  require_consistent(std::ranges::all_of(members_, fits) && weights_.n_elem == members_.size() &&
                         weights_.min() > 0 && std::abs(arma::accu(weights_) - 1) < 1e-9,
                     kind);
}

ModelPtr BlendModel::load(const Record& record) {
  std::vector<ModelPtr> members;
  for (const Record& member : record.children("members")) members.push_back(load_model(member));
  require_consistent(!members.empty(), kind);
  return TemperedModel::around(std::make_shared<BlendModel>(members, record.vector("weights")),
                               record);
}

Record BlendModel::record() const {
  std::vector<Record> members;
  members.reserve(members_.size());
  for (const ModelPtr& member : members_) members.push_back(to_record(*member));
  return Record(kind).set("members", std::move(members)).set("weights", weights_);
}

bool BlendModel::accepts_missing() const {
  return std::ranges::all_of(members_, &Model::accepts_missing);
}

std::size_t BlendModel::kept_rows() const {
  std::size_t rows = 0;
  for (const ModelPtr& member : members_) rows += member->kept_rows();
  return rows;
}

arma::mat BlendModel::do_predict(const Features& features, const Context& context) const {
  arma::mat probabilities(classes(), features.rows(), arma::fill::none);
  // In parts, since each member may make a copy of its own of the rows.
  const Blocks parts{features.rows(), 16'384};
  for (std::size_t p = 0; p < parts.count(); ++p) {
    const Features rows =
        parts.count() == 1 ? features : row_range(features, parts[p].begin, parts[p].end);
    arma::mat mean(classes(), rows.rows());
    for (std::size_t i = 0; i < members_.size(); ++i) {
      mean += weights_[i] * members_[i]->predict(rows, context);
    }
    probabilities.cols(parts[p].begin, parts[p].last()) = mean;
  }
  return probabilities;
}

arma::uvec BlendModel::do_unfamiliar(const Features& features, const Context& context) const {
  return members_[0]->unfamiliar(features, context);
}

}  // namespace semisup
