#include "model/precedence.hpp"

#include <algorithm>
#include <cmath>

#include "data/content_order.hpp"
#include "data/targets.hpp"
#include "model/subset_model.hpp"
#include "numeric/view.hpp"

namespace semisup {

arma::uvec class_precedence(const Problem& problem) {
  const Labels& labels = problem.labels;
  const arma::vec weights = label_weights(problem);
  arma::uvec firsts(labels.classes());
  if (arma::find_unique(weights).eval().n_elem < weights.n_elem) {
    const arma::uvec rows = in_content_order(problem.features, labels.labeled_rows());
    for (std::size_t i = rows.n_elem; i-- > 0;) firsts[*labels[rows[i]]] = i;
  }
  arma::uvec order = sequence(labels.classes());
  std::ranges::stable_sort(order, {},
                           [&](arma::uword k) { return std::pair(-weights[k], firsts[k]); });
  return order;
}

arma::mat with_ties_broken(arma::mat probabilities, const arma::uvec& precedence) {
  if (precedence.empty()) return probabilities;
  for (std::size_t i = 0; i < probabilities.n_cols; ++i) {
    const std::span own(probabilities.colptr(i), probabilities.n_rows);
    double& highest = *std::ranges::max_element(own);
    const auto ties = [least = highest * (1 - 1e-9)](double value) { return value >= least; };
    if (std::ranges::count_if(own, ties) < 2) continue;
    double& winner = own[*std::ranges::find_if(precedence, [&](auto k) { return ties(own[k]); })];
    std::swap(highest, winner);
    winner = std::nextafter(winner, 1.0);
  }
  return probabilities;
}

Fit fit_by_precedence(const Problem& problem, const std::function<Fit(const Problem&)>& fit) {
  const arma::uvec order = class_precedence(problem);
  if (order.is_sorted()) return fit(problem);
  const arma::uvec places = arma::sort_index(order);
  std::vector<Label> labels(problem.labels.rows());
  for (const std::size_t row : problem.labels.labeled_rows())
    labels[row] = places[*problem.labels[row]];
  Problem inner = problem.with_labels({std::move(labels), order.n_elem});
  if (!inner.shares.empty()) inner.shares = problem.shares(order);

  Fit result = fit(inner);
  const auto model = std::make_shared<SubsetModel>(result.model, order, order.n_elem);
  result.probabilities = model->adjusted(result.probabilities);
  result.model = model;
  return result;
}

}  // namespace semisup
