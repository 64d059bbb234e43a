#include "validation/trials.hpp"

#include "data/targets.hpp"

namespace semisup {

arma::vec Trials::hits() const {
  if (classes.empty()) return {};
  return arma::conv_to<arma::vec>::from(arma::index_max(probabilities, 0).t() == classes);
}

arma::vec Trials::brier_scores() const {
  arma::mat errors = probabilities;
  for (std::size_t i = 0; i < size(); ++i) errors(classes[i], i) -= 1;
  return arma::sum(arma::square(errors), 0).t();
}

arma::mat Trials::sums_without_own_unit(const arma::mat& values) const {
  arma::mat by_unit(values.n_rows, units.max() + 1);
  for (std::size_t i = 0; i < size(); ++i) by_unit.col(units[i]) += weights[i] * values.col(i);
  return arma::sum(by_unit, 1) - by_unit.cols(units).eval().each_col();
}

arma::uvec tried_places(const arma::mat& held_out) { return arma::find(arma::sum(held_out, 0)); }

TrialDesign::TrialDesign(const Problem& problem)
    : classes(given_classes(problem.labels)),
      weights(problem.row_weights()(problem.labels.labeled_rows())),
      units(units_of(problem)) {
  if (problem.shares.empty()) return;
  const arma::vec given = label_weights(problem);
  weights %= problem.shares(classes) / given(classes);
}

Trials TrialDesign::trials(const arma::mat& held_out) const {
  const arma::uvec tried = tried_places(held_out);
  Trials own{held_out.cols(tried), classes(tried), weights(tried), units.of_labeled(tried)};
  if (own.size() == 0) return own;
  // Kish's effective sample size.
  arma::vec by_unit(units.count);
  for (std::size_t i = 0; i < own.size(); ++i) by_unit[own.units[i]] += own.weights[i];
  own.weights *= arma::accu(by_unit) / arma::dot(by_unit, by_unit);
  return own;
}

}  // namespace semisup
