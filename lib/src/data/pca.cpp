#include "data/pca.hpp"

#include "core/cache.hpp"
#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/memory.hpp"
#include "core/random.hpp"
#include "data/distinct_rows.hpp"
#include "data/feature_storage.hpp"
#include "data/products.hpp"
#include "data/projection.hpp"
#include "numeric/checked.hpp"

namespace semisup {
namespace {

/// The leading eigenvectors of a positive semidefinite matrix, as rows.
arma::mat leading_directions(const arma::mat& gram, std::size_t count) {
  arma::vec values;
  arma::mat vectors;
  symmetric_eigenpairs(values, vectors, gram, "the features' covariance");
  const std::size_t rank = arma::accu(values > 1e-12 * values.max());
  return arma::flipud(vectors.tail_cols(std::clamp<std::size_t>(rank, 1, count)).t());
}

/// It starts from mixtures of the distinct rows, so the order of neither the columns nor the rows
/// matters.
arma::mat iterated_directions(const Normalized& data, const DistinctRows& distinct,
                              const arma::vec& weights, std::size_t count, const Context& context) {
  constexpr int passes = 5;
  const std::size_t width =
      std::min({count + 10 + count / 4, std::size_t{distinct.rows.n_elem}, data.dimensions()});
  require_memory(24.0 * width * (data.rows() + data.dimensions()), "finding principal components",
                 "ask for fewer dimensions");
  const arma::mat basis = leading_subspace(
      data, Random(0, "pca").normal(width, distinct.rows.n_elem).cols(distinct.numbers), passes,
      context, weights);
  arma::mat scores = data.project(basis, context);
  if (!weights.empty()) scores.each_row() %= arma::sqrt(weights).t();
  return leading_directions(scores * scores.t(), count) * basis;
}

Transformed compute_components(const Features& features, std::size_t count,
                               const arma::vec& weights, const Context& context) {
  const ColumnStatistics statistics = column_statistics(features, weights, context);
  const auto distinct = distinct_rows(features, context);
  // The covariance matrix costs d² a row and d³ to decompose; iterating costs 25 · count · d a row.
  const std::size_t d = features.dimensions();
  const std::size_t rows_needed = d <= 1024 ? d : 4 * d;
  const bool exact = d <= 256 || (!features.is_sparse() && rows_needed <= distinct->rows.n_elem &&
                                  d <= 25 * count);
  arma::mat directions =
      exact ? leading_directions(scatter(features, statistics.mean, context, weights), count)
            : iterated_directions(Normalized(features, statistics), *distinct, weights, count,
                                  context);
  directions.each_row([](arma::rowvec& direction) {
    if (direction.max() < -direction.min()) direction *= -1;
  });
  const auto projection =
      std::make_shared<Projection>(Affine{directions, -directions * statistics.mean});
  const Features scores = projection->apply(features, context);
  if (distinct->rows.n_elem == features.rows()) return {projection, scores};
  // A matrix product may round equal rows differently, and they would no longer be merged.
  return {projection, scores.select(distinct->rows(distinct->numbers))};
}

}  // namespace

arma::mat leading_subspace(const Normalized& data, arma::mat scores, int passes,
                           const Context& context, const arma::vec& weights) {
  arma::mat basis;
  arma::mat triangle;
  for (int pass = 0; pass < passes; ++pass) {
    if (pass > 0) scores = data.project(basis, context);
    if (!weights.empty()) scores.each_row() %= weights.t();
    if (!arma::qr_econ(basis, triangle, data.weighted_sums(scores, context).t())) {
      fail<NumericalError>("the principal components could not be found");
    }
    arma::inplace_trans(basis);
  }
  return basis;
}

Transformed principal_components(const Features& features, std::size_t count,
                                 const Context& context, const arma::vec& weights) {
  return *cached<Transformed>(
      context, fmt::format("pca {} {} {}", count, fingerprint(features), hash(weights)),
      [&] { return compute_components(features, count, weights, context); });
}

}  // namespace semisup
