#include "graph/search/sketch.hpp"

#include "core/fail.hpp"
#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "data/normalized.hpp"
#include "data/products.hpp"

namespace semisup {
namespace {

/// Orthonormal rows that roughly span the leading principal components. A search needs neither
/// the components themselves nor precision, so a few passes of subspace iteration are enough.
/// A model of format 1 finds it again when it first predicts, so these steps must stay as they are.
arma::mat leading_subspace(const Features& sample, std::size_t count, const Context& context) {
  constexpr int passes = 3;
  const Normalized data(sample, column_statistics(sample, context));
  arma::mat scores = Random(0, "sketch").normal(count, sample.rows());
  arma::mat basis;
  arma::mat triangle;
  for (int pass = 0; pass < passes; ++pass) {
    if (pass > 0) scores = data.project(basis, context);
    if (!arma::qr_econ(basis, triangle, data.weighted_sums(scores, context).t())) {
      fail<NumericalError>(
          "the projection for the neighbor search could not be found; use search=exact");
    }
    arma::inplace_trans(basis);
  }
  return basis;
}

}  // namespace

Sketch::Sketch(const Features& features, std::size_t max_dimensions, const Context& context) {
  Random random(0, "sketch rows");
  if (features.dimensions() > max_dimensions) {
    basis_ = leading_subspace(features.select(random.sample(features.rows(), 3072)), max_dimensions,
                              context);
    if (!features.is_sparse()) projector_ = Projector(basis_);
  }
  // Medians, since one wild value would move a mean far from all other rows.
  const Features sample = features.select(random.sample(features.rows(), 127));
  arma::mat points = projects() ? project(basis_, sample, context) : to_dense(sample);
  center_ = arma::median(points, 1);
  points.each_col() -= center_;
  const arma::vec lengths = arma::nonzeros(arma::sqrt(arma::sum(arma::square(points), 0)));
  if (!lengths.empty()) scale_ = 1 / arma::median(lengths);
}

Sketch::Sketch(const Record& record, const Features& features)
    : center_(record.vector("center")), scale_(record.number("scale")) {
  if (record.has("basis")) basis_ = record.matrix("basis");
  const std::size_t dimensions = features.dimensions();
  const bool fits = projects() ? arma::size(basis_) == arma::size(center_.n_elem, dimensions) &&
                                     arma::abs(basis_).max() < 2
                               : center_.n_elem == dimensions;
  require_consistent(fits && scale_ > 0, record.kind());
  if (!features.is_sparse()) projector_ = Projector(basis_);
}

void Sketch::save(Record& record) const {
  record.set("center", arma::mat(center_)).set("scale", scale_);
  if (projects()) record.set("basis", basis_);
}

arma::fmat Sketch::operator()(const Features& features, Block block) const {
  Features rows = row_range(features, block.begin, block.end);
  arma::mat made;
  if (rows.is_sparse()) {
    made = projects() ? project(basis_, rows, {.threads = 1}) : to_dense(rows);
  } else if (projects()) {
    made = projector_(rows.dense());
  }
  const arma::mat& from = made.empty() ? rows.dense() : made;
  arma::fmat points(arma::size(from), arma::fill::none);
  for (std::size_t i = 0; i < from.n_cols; ++i) {
    for (std::size_t j = 0; j < from.n_rows; ++j) {
      const double x = (from.at(j, i) - center_[j]) * scale_;
      points.at(j, i) = static_cast<float>(std::min(std::max(x, -largest), largest));
    }
  }
  return points;
}

}  // namespace semisup
