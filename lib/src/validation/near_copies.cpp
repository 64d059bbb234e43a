#include "validation/near_copies.hpp"

#include <cmath>

#include "core/blas.hpp"
#include "core/random.hpp"
#include "data/targets.hpp"
#include "graph/components.hpp"
#include "graph/neighbors.hpp"
#include "model/row_space.hpp"

namespace semisup {
namespace {

constexpr GraphOptions twin_search{.metric = Metric::euclidean, .connect = false};

/// The distance up to which rows are near-copies, or 0. Such a twin is less than half as far as the
/// median unlabeled row's nearest label. The arguments are distances to the nearest other label.
double twin_radius(const arma::vec& of_labeled, const arma::vec& of_others) {
  const double limit = arma::median(of_others) / 2;
  const arma::vec twins = of_labeled(arma::find(of_labeled < limit));
  const double n = of_labeled.n_elem;
  const double m = of_others.n_elem;
  const double other_twins = arma::accu(of_others < limit);
  const double pooled = (twins.n_elem + other_twins) / (n + m);
  // A test of two rates at 0.1%. Twins come in pairs, which doubles the variance.
  const double error = std::sqrt(2 * pooled * (1 - pooled) * (1 / n + 1 / m));
  if (twins.n_elem / n - other_twins / m <= 3.09 * error) return 0;
  // Exact copies are held out together anyway.
  const arma::vec inexact = twins(arma::find(twins > 1e-6 * limit));
  return 4 * inexact.n_elem < twins.n_elem ? 0 : std::min(limit, 2 * arma::median(inexact));
}

/// A number for each point, the same for those that chains of twins join.
arma::uvec twin_families(const Features& points, double radius, const Context& context) {
  const Neighbors near = NeighborIndex(points, twin_search).nearest_others(10, context);
  Components families(points.rows());
  for (const std::size_t at : arma::find(near.distances <= radius).eval()) {
    families.join(at / near.rows.n_rows, near.rows[at]);
  }
  return families.numbers();
}

}  // namespace

Problem with_near_copies_grouped(Problem problem, const Context& context) {
  constexpr std::size_t fewest_rows = 10;
  constexpr std::size_t tested_rows = 500;
  constexpr std::size_t grouped_rows = 20'000;
  const arma::uvec labeled = counted_rows(problem, problem.labels.labeled_rows());
  const arma::uvec others = counted_rows(problem, problem.labels.unlabeled_rows());
  if (problem.graph || problem.features.dimensions() == 0 || !problem.groups.empty() ||
      std::min(labeled.n_elem, others.n_elem) < fewest_rows)
    return problem;

  const SerialBlas serial_blas;
  Context own = context;
  own.cache = {};  // the samples depend on the labels
  Random random(context.seed, "near-copies");
  const arma::uvec some_labeled = labeled(random.sample(labeled.n_elem, tested_rows));
  const arma::uvec tested =
      arma::join_cols(some_labeled, others(random.sample(others.n_elem, tested_rows)));
  const RowSpace space = RowSpace::of(problem, tested, own);
  const auto points = [&](const arma::uvec& rows) {
    return space(problem.features.select(rows), own);
  };
  const arma::mat nearest =
      NeighborIndex(points(labeled), twin_search).nearest(points(tested), 2, own).distances.t();
  const double radius = twin_radius(nearest.col(1).head(some_labeled.n_elem),
                                    nearest.col(0).tail(tested.n_elem - some_labeled.n_elem));
  if (radius == 0) return problem;

  const arma::uvec rows =
      arma::join_cols(labeled, others(random.sample(others.n_elem, grouped_rows)));
  const arma::uvec families = twin_families(points(rows), radius, own);
  // A few large families are the clusters of a distant batch, and no copies.
  arma::uvec sizes(rows.n_elem);
  for (const std::size_t family : families.head(labeled.n_elem)) ++sizes[family];
  if (4 * sizes.max() > labeled.n_elem || arma::accu(sizes > 0) < 2 * problem.labels.classes())
    return problem;
  problem.groups = rows.n_elem + arma::regspace<arma::uvec>(0, problem.labels.rows() - 1);
  problem.groups(rows) = families;
  return problem;
}

}  // namespace semisup
