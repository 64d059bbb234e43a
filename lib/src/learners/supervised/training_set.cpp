#include "learners/supervised/training_set.hpp"

#include <algorithm>
#include <map>

#include "core/memory.hpp"
#include "data/content_order.hpp"
#include "data/feature_subset.hpp"
#include "model/precedence.hpp"
#include "validation/held_out.hpp"

namespace semisup {
namespace {

constexpr std::size_t most_sparse_features = 2048;

/// By the order in which each feature puts the examples, which no shift or scale changes.
arma::uvec feature_order(const arma::mat& values) {
  std::vector<std::pair<std::vector<arma::uword>, arma::uword>> keys(values.n_rows);
  for (std::size_t j = 0; j < values.n_rows; ++j) {
    const arma::uvec order = arma::stable_sort_index(values.row(j));
    keys[j] = {{order.begin(), order.begin() + std::min<std::size_t>(order.n_elem, 1024)}, j};
  }
  std::ranges::sort(keys);
  arma::uvec order(keys.size());
  for (std::size_t j = 0; j < keys.size(); ++j) order[j] = keys[j].second;
  return order;
}

}  // namespace

TrainingSet training_set_of(const Problem& problem) {
  const Labels& labels = problem.labels;
  const arma::uvec rows = in_content_order(problem.features, labels.labeled_rows());
  const arma::uvec features = varying_features(problem.features, rows, most_sparse_features);
  require_memory(32.0 * features.n_elem * rows.n_elem, "a dense copy of the labeled rows",
                 "use fewer features, or a linear method");
  const arma::mat values = FeatureSubset(features).of(problem.features, rows);
  const arma::uvec places = places_among_labeled(rows, labels);

  const arma::uvec precedence = class_precedence(problem);
  const arma::uvec ranks = arma::sort_index(precedence);

  std::vector<arma::uword> firsts, classes;
  std::vector<double> weights;
  arma::uvec of_labeled(rows.n_elem);
  for (std::size_t begin = 0, end = 0; begin < rows.n_elem; begin = end) {
    std::map<std::size_t, std::vector<std::size_t>> copies;  // by the rank of their class
    for (; end < rows.n_elem && arma::all(values.col(end) == values.col(begin)); ++end) {
      copies[ranks[*labels[rows[end]]]].push_back(end);
    }
    for (const auto& [rank, members] : copies) {
      double weight = 0;
      for (const std::size_t i : members) {
        weight += problem.weights.empty() ? 1 : problem.weights[rows[i]];
        of_labeled[places[i]] = firsts.size();
      }
      firsts.push_back(begin);
      classes.push_back(precedence[rank]);
      weights.push_back(weight);
    }
  }
  const arma::mat distinct = values.cols(arma::uvec(firsts));
  const arma::uvec order = feature_order(distinct);
  return {features(order), distinct.rows(order), classes, weights, of_labeled, labels.classes()};
}

}  // namespace semisup
