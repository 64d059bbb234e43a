#include "graph/search/sketch.hpp"

#include "core/huge_pages.hpp"
#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "data/pca.hpp"
#include "data/products.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

constexpr std::size_t centering_rows = 127;

arma::mat random_rotation(std::size_t dimensions) {
  arma::mat rotation;
  arma::mat triangle;
  arma::qr(rotation, triangle, Random(0, "sketch rotation").normal(dimensions, dimensions));
  return rotation;
}

}  // namespace

Sketch::Sketch(const Features& features, std::size_t max_dimensions, const Context& context) {
  Random random(0, "sketch rows");
  if (features.dimensions() > max_dimensions) {
    // A search needs no precision. A model of format 1 finds this subspace again, by these numbers.
    constexpr int passes = 3;
    const Features rows = features.select(random.sample(features.rows(), 3072));
    basis_ =
        leading_subspace(Normalized(rows, column_statistics(rows, context)),
                         Random(0, "sketch").normal(max_dimensions, rows.rows()), passes, context);
    // Turned, all coordinates have about the same range, and one grid suits them.
    basis_ = random_rotation(basis_.n_rows) * basis_;
  }
  const Features sample = features.select(random.sample(features.rows(), centering_rows));
  points_ = Centering::of(projects() ? project(basis_, sample, context) : to_dense(sample));
  prepare_projector(features);
}

Sketch::Sketch(const Record& record, const Features& features)
    : points_{record.vector("center"), record.number("scale")} {
  if (record.has("basis")) basis_ = record.matrix("basis");
  const bool fits = projects()
                        ? arma::size(basis_) == arma::size(dimensions(), features.dimensions()) &&
                              arma::abs(basis_).max() < 2
                        : dimensions() == features.dimensions();
  require_consistent(fits && points_.scale > 0, record.kind());
  prepare_projector(features);
}

void Sketch::prepare_projector(const Features& features) {
  if (!projects() || features.is_sparse()) return;
  rows_ = Centering::of(to_dense(
      features.select(Random(0, "sketch center").sample(features.rows(), centering_rows))));
  rows_.scale = points_.scale;
  projector_ = Projector(arma::conv_to<arma::fmat>::from(basis_));
  shift_ = points_(basis_ * rows_.center);
}

void Sketch::save(Record& record) const {
  record.set("center", arma::mat(points_.center)).set("scale", points_.scale);
  if (projects()) record.set("basis", basis_);
}

arma::fmat Sketch::operator()(const Features& features, Block block, float* residuals) const {
  const Features rows = row_range(features, block.begin, block.end);
  if (rows.is_sparse())
    return points_(projects() ? project(basis_, rows, {.threads = 1}) : to_dense(rows));
  if (!projects()) return points_(rows.dense());
  arma::fmat points = projector_(rows_(rows.dense(), residuals));
  for (std::size_t i = 0; residuals != nullptr && i < points.n_cols; ++i)
    residuals[i] = std::max(residuals[i] - arma::dot(points.col(i), points.col(i)), 0.0F);
  points.each_col() += shift_;
  return points.clamp(-largest_coordinate, largest_coordinate);
}

Sketched Sketch::of_all(const Features& features, const Context& context) const {
  Sketched all{arma::fmat(dimensions(), features.rows(), arma::fill::none),
               arma::fvec(projects() ? features.rows() : 0)};
  prefer_huge_pages(all.points.memptr(), all.points.n_elem);
  parallel_for(context, Blocks{features.rows(), 96}, [&](Block block) {
    columns_of(all.points, block) =
        (*this)(features, block, projects() ? &all.residuals[block.begin] : nullptr);
  });
  return all;
}

}  // namespace semisup
