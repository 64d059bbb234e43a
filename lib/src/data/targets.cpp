#include "data/targets.hpp"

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

}  // namespace semisup
