#include "data/normalized.hpp"

#include "data/feature_storage.hpp"
#include "data/products.hpp"

namespace semisup {

arma::mat Affine::operator()(const Features& features, const Context& context) const {
  arma::mat scores = project(weights, features, context);
  scores.each_col() += bias;
  return scores;
}

Normalized::Normalized(const Features& features, const ColumnStatistics& statistics)
    : features_(features), mean_(statistics.mean), offset_(mean_), factors_(mean_.n_elem) {
  factors_(statistics.varying()).fill(1 / statistics.spread());
  // Taking a mean of this size out of the products would cost them three digits or more.
  if (!features.is_sparse() && arma::norm(factors_.t() % mean_, "inf") > 1e3) {
    features_ = arma::mat(widened(features).dense().each_col() - mean_);
    offset_.zeros();
  }
}

arma::mat Normalized::project(const arma::mat& weights, const Context& context) const {
  Affine map{weights.each_row() % factors_, {}};
  map.bias = -map.weights * offset_;
  return map(features_, context);
}

arma::mat Normalized::weighted_sums(const arma::mat& weights, const Context& context) const {
  arma::mat sums = semisup::weighted_sums(weights, features_, context);
  sums -= arma::sum(weights, 1) * offset_.t();
  sums.each_row() %= factors_;
  return sums;
}

Affine Normalized::on_original(const arma::mat& weights, const arma::vec& bias) const {
  Affine map{weights.each_row() % factors_, {}};
  map.bias = bias - map.weights * mean_;
  return map;
}

}  // namespace semisup
