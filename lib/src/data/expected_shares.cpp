#include "data/expected_shares.hpp"

#include "data/targets.hpp"

namespace semisup {

arma::vec drawn_toward_equal(const arma::vec& counts) {
  const double classes = counts.n_elem;
  const arma::vec deviations = arma::normalise(counts, 1) - 1 / classes;
  const double chi_squared = arma::accu(counts) * classes * arma::dot(deviations, deviations);
  const double expected = classes - 1;
  return 1 / classes + deviations * (chi_squared > expected ? 1 - expected / chi_squared : 0);
}

arma::vec expected_shares(const Labels& labels) {
  return drawn_toward_equal(arma::conv_to<arma::vec>::from(labels.counts()));
}

arma::vec expected_shares(const Problem& problem) {
  return problem.shares.empty() ? drawn_toward_equal(label_weights(problem)) : problem.shares;
}

}  // namespace semisup
