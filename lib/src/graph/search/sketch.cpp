#include "graph/search/sketch.hpp"

#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "data/pca.hpp"
#include "data/products.hpp"

namespace semisup {

Sketch::Sketch(const Features& features, std::size_t max_dimensions, const Context& context) {
  Random random(0, "sketch rows");
  if (features.dimensions() > max_dimensions) {
    // A search needs no precision. A model of format 1 finds this basis again, by these numbers.
    constexpr int passes = 3;
    const Features rows = features.select(random.sample(features.rows(), 3072));
    basis_ =
        leading_subspace(Normalized(rows, column_statistics(rows, context)),
                         Random(0, "sketch").normal(max_dimensions, rows.rows()), passes, context);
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
