#pragma once

#include <semisup/problem.hpp>

namespace semisup {

/// A problem's labeled rows, with copies merged. Rows and features stand in an order that follows
/// from their values, so that nothing drawn at random depends on the table's own order.
struct TrainingSet {
  /// The features that vary among them.
  arma::uvec features;
  /// Those features × examples.
  arma::mat values;
  arma::uvec classes;
  /// The summed weight of each example's rows.
  arma::vec weights;
  /// The example of each of Labels::labeled_rows().
  arma::uvec of_labeled;
  std::size_t class_count;
  /// Empty, or for each example the first one that a bootstrap sample must draw it with.
  arma::uvec drawn_with{};

  std::size_t size() const { return classes.n_elem; }
};

TrainingSet training_set_of(const Problem& problem);

}  // namespace semisup
