#include "data/soft_normalization.hpp"

#include "data/feature_storage.hpp"

namespace semisup {

SoftNormalization::SoftNormalization(std::size_t dimensions, double radius)
    : dimensions_(dimensions), radius_(radius) {
  require_consistent(dimensions > 0 && radius > 0, kind);
}

TransformPtr SoftNormalization::load(const Record& record) {
  return std::make_shared<SoftNormalization>(record.count("dimensions"), record.number("radius"));
}

Record SoftNormalization::record() const {
  return Record(kind).set("dimensions", static_cast<double>(dimensions_)).set("radius", radius_);
}

Features SoftNormalization::apply(const Features& features, const Context& /*context*/) const {
  arma::mat rows = to_dense(features);
  rows.each_col([&](arma::vec& row) { row /= std::hypot(arma::norm(row), radius_); });
  return rows;
}

}  // namespace semisup
