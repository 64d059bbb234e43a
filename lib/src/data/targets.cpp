#include "data/targets.hpp"

#include "data/limits.hpp"

namespace semisup {

arma::mat one_hot(const Labels& labels) {
  arma::mat targets(labels.classes(), labels.rows());
  for (const std::size_t row : labels.labeled_rows()) targets(*labels[row], row) = 1;
  return targets;
}

arma::uvec given_classes(const Labels& labels) {
  arma::uvec classes = labels.labeled_rows();
  classes.transform([&](arma::uword row) { return *labels[row]; });
  return classes;
}

arma::vec label_shares(const Labels& labels) {
  return arma::normalise(arma::conv_to<arma::vec>::from(labels.counts()), 1);
}

arma::uvec counted_rows(const Problem& problem, const arma::uvec& rows) {
  return problem.weights.empty() ? rows : arma::uvec(rows(arma::find(problem.weights(rows))));
}

arma::vec label_weights(const Problem& problem) {
  arma::vec sums(problem.labels.classes());
  for (const std::size_t row : problem.labels.labeled_rows()) {
    sums[*problem.labels[row]] += problem.weights.empty() ? 1 : problem.weights[row];
  }
  return sums;
}

Problem with_counting_weights(Problem problem) {
  arma::vec& weights = problem.weights;
  // Wrong weights stay as they are, for the checks to name.
  if (weights.n_elem != problem.labels.rows() || !weights.is_finite() || arma::any(weights < 0) ||
      arma::all(weights == arma::round(weights))) {
    return problem;
  }
  const arma::vec labeled = arma::nonzeros(weights(problem.labels.labeled_rows()));
  if (labeled.empty()) return problem;
  // In two steps, so that equal weights become exactly 1.
  weights /= labeled.max();
  weights /= arma::mean(labeled / labeled.max());
  weights.clamp(0, max_weight);
  return problem;
}

}  // namespace semisup
