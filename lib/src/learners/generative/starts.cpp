#include "learners/generative/starts.hpp"

#include <algorithm>
#include <cmath>

#include "model/mixture_scores.hpp"
#include "numeric/kmeans.hpp"

namespace semisup {
namespace {

constexpr std::size_t start_kmeans_iterations = 10;

/// `count` centers; they repeat if there are too few distinct points.
arma::mat padded_centers(const arma::mat& centers, std::size_t count) {
  return arma::repmat(centers, 1, count / centers.n_cols + 1).eval().head_cols(count);
}

}  // namespace

arma::mat resampled(const arma::mat& sample, arma::vec weights) {
  if (weights.empty()) weights.ones(sample.n_cols);
  const arma::uvec order = arma::stable_sort_index(arma::sum(arma::square(sample), 0));
  const arma::vec ends = arma::cumsum(weights(order));
  const double count = std::max<double>(sample.n_cols, std::min(std::round(ends.back()), 4096.0));
  arma::uvec drawn(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < drawn.n_elem; ++i) {
    drawn[i] =
        order[std::ranges::lower_bound(ends, (i + 0.5) * ends.back() / count) - ends.begin()];
  }
  return sample.cols(drawn);
}

Mixture split_classes(const Mixture& classes, const Densities& densities, std::size_t per_class,
                      const arma::mat& sample, Random& random, const Context& context) {
  const arma::urowvec assigned = arma::index_max(MixtureScores(densities, sample, {}).scores, 0);
  Mixture mixture{arma::repelem(classes.priors, per_class, 1) / per_class,
                  arma::repelem(classes.means, 1, per_class), classes.covariances};
  for (std::size_t k = 0; k < classes.components(); ++k) {
    const arma::mat members = sample.cols(arma::find(assigned == k));
    if (members.empty()) continue;
    Random stream = random;  // the same for each class, so that their numbering does not matter
    mixture.means.cols(k * per_class, (k + 1) * per_class - 1) = padded_centers(
        kmeans(members, per_class, start_kmeans_iterations, stream, context).centers, per_class);
  }
  return mixture;
}

Mixture random_mixture(std::size_t components, std::size_t covariances, const arma::mat& sample,
                       Random& random, const Context& context) {
  const arma::vec priors(components, arma::fill::value(1.0 / components));
  if (sample.empty())
    return {priors, arma::mat(0, components), std::vector<arma::mat>(covariances)};
  const auto clusters = kmeans(sample, components, start_kmeans_iterations, random, context);
  const double within =
      arma::accu(arma::square(sample - clusters.centers.cols(clusters.assignment)));
  // One row's worth of the total variance keeps it positive when every point is a center.
  const double variance =
      (within + arma::accu(arma::square(sample)) / sample.n_cols) / sample.n_elem;
  const arma::mat covariance = variance * arma::eye(sample.n_rows, sample.n_rows);
  return {priors, padded_centers(clusters.centers, components),
          std::vector(covariances, covariance)};
}

}  // namespace semisup
