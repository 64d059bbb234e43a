#include "model/subspace.hpp"

#include <numbers>

#include "data/feature_storage.hpp"
#include "data/pca.hpp"
#include "data/products.hpp"
#include "data/scaling.hpp"

namespace semisup {
namespace {

Features with_gaps_at(const arma::vec& center, const Features& numbers, const Context& context) {
  if (!numbers.has_missing()) return numbers;
  return Scaling(center, arma::zeros(center.n_elem), arma::ones(center.n_elem))
      .apply(numbers, context);
}

}  // namespace

Subspace::Subspace(const Features& numbers, const arma::vec& weights, std::size_t rank,
                   const Context& context)
    : center_(column_statistics(numbers, weights, context).mean) {
  const Features filled = with_gaps_at(center_, numbers, context);
  const Transformed components = principal_components(filled, rank, context, weights);
  projection_ = std::dynamic_pointer_cast<const Projection>(components.transform);
  const arma::vec variances = column_statistics(filled, weights, context).variance;
  outside_ = arma::sign(variances);
  left_out_[0] = arma::accu(variances) -
                 arma::accu(column_statistics(components.features, weights, context).variance);
  // Few rows lie wholly in the subspace, but new ones will not.
  outside_ *= std::max(left_out_[0], 1e-4 * arma::accu(variances)) /
              std::max<double>(dimensions_outside(), 1);
}

Subspace::Subspace(const Record& record)
    : projection_(
          std::static_pointer_cast<const Projection>(Projection::load(record.child("projection")))),
      center_(record.vector("center")),
      outside_(record.vector("outside")) {
  require_consistent(center_.n_elem == projection_->inputs() && outside_.n_elem == center_.n_elem &&
                         outside_.min() >= 0,
                     kind);
}

Record Subspace::record() const {
  return Record(kind)
      .set_child("projection", projection_->record())
      .set("center", center_)
      .set("outside", outside_);
}

std::size_t Subspace::dimensions_outside() const {
  const std::size_t varying = arma::accu(outside_ > 0);
  return varying - std::min(varying, projection_->outputs());
}

// The directions, the center outside them, and σ².
std::size_t Subspace::parameters() const {
  return (projection_->outputs() + 1) * dimensions_outside() + 1;
}

arma::mat Subspace::coordinates(const Features& numbers, const Context& context) const {
  return projection_->map()(with_gaps_at(center_, numbers, context), context);
}

arma::rowvec Subspace::log_density_outside(const Features& numbers) const {
  return log_density_of(
      squared_distances(with_gaps_at(center_, numbers, {.threads = 1}), center_).t() -
      arma::sum(arma::square(coordinates(numbers)), 0));
}

arma::rowvec Subspace::log_density_of(const arma::rowvec& squares) const {
  if (dimensions_outside() == 0) return arma::zeros(1, squares.n_elem);
  const double variance = outside_.max();
  return -(squares / variance + dimensions_outside() * std::log(2 * std::numbers::pi * variance)) /
         2;
}

arma::mat Subspace::covariance(const arma::mat& inside) const {
  const arma::mat excess = inside - outside_.max() * arma::eye(arma::size(inside));
  return directions().t() * excess * directions() + arma::diagmat(outside_);
}

}  // namespace semisup
