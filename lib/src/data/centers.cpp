#include "data/centers.hpp"

#include "data/feature_storage.hpp"
#include "data/products.hpp"

namespace semisup {
namespace {

/// Each row's nearest center, numbered anew, once the smallest centers have given up their rows.
arma::uvec assigned_to_large_centers(const Centers& centers, const Features& rows) {
  arma::mat distances = squared_distances(centers.means, rows);
  distances.each_col() -= centers.excess;
  arma::uvec nearest = arma::index_min(distances, 0).t();
  arma::uvec sizes(distances.n_rows);
  for (const std::size_t center : nearest) ++sizes[center];
  for (const std::size_t center : arma::stable_sort_index(sizes).eval()) {
    if (sizes[center] >= std::min(least_center_rows, rows.rows())) continue;
    sizes[center] = 0;
    distances.row(center).fill(arma::datum::inf);
    for (const std::size_t row : arma::find(nearest == center).eval()) {
      ++sizes[nearest[row] = distances.col(row).index_min()];
    }
  }
  return arma::cumsum(sizes > 0).eval()(nearest) - 1;
}

arma::vec squared_lengths(const auto& columns) {
  return arma::mat(arma::sum(arma::square(columns), 0)).t();
}

Centers means_of(const Features& rows, arma::uvec assignment) {
  const std::size_t count = assignment.max() + 1;
  const arma::umat places =
      arma::join_cols(arma::regspace<arma::urowvec>(0, rows.rows() - 1), assignment.t());
  const arma::sp_mat members(places, arma::ones(rows.rows()), rows.rows(), count);
  const arma::sp_mat shares = arma::normalise(members, 1);
  const arma::vec sizes = squared_lengths(members);
  // The mean product of two different rows: (m ‖mean‖² − mean ‖row‖²) / (m − 1).
  const auto population = [&](const auto& values, const auto& means) -> arma::vec {
    return (sizes % squared_lengths(means) - shares.t() * squared_lengths(values)) /
           arma::clamp(sizes - 1, 1, arma::datum::inf);
  };
  if (!rows.is_sparse()) {
    const arma::mat values = to_dense(rows);
    const arma::mat means = values * shares;
    return {means, std::move(assignment), squared_lengths(means) - population(values, means)};
  }
  const arma::sp_mat& values = rows.sparse();
  const arma::sp_mat means = values * shares;
  arma::sp_mat shared = arma::spones(values) * members;
  shared.replace(1, 0);
  shared = means % arma::spones(shared);
  return {shared, std::move(assignment), squared_lengths(shared) - population(values, means)};
}

}  // namespace

Centers centers_of(const Features& rows, std::size_t count, Random& random) {
  constexpr int iterations = 3;
  const arma::uvec seeds = random.sample(rows.rows(), count);
  Centers centers{rows.select(seeds), {}, arma::vec(seeds.n_elem)};
  for (int iteration = 0; iteration < iterations; ++iteration) {
    centers = means_of(rows, assigned_to_large_centers(centers, rows));
  }
  return centers;
}

}  // namespace semisup
