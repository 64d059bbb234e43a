#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// Fit::held_out, from refitting the learner on each of at most `folds` folds of the labels. All
/// rows stay in every fit, as unlabeled data.
arma::mat held_out_probabilities(const Learner& learner, const Problem& problem, std::size_t folds,
                                 const Context& context);

/// The columns of Fit::held_out that hold an opinion, and their labels.
struct Trials {
  arma::mat probabilities;
  arma::uvec classes;
  /// How much each counts; their mean is 1.
  arma::vec weights = arma::ones(classes.n_elem);

  std::size_t size() const { return classes.n_elem; }
  /// 1 where the most probable class is the label, else 0.
  arma::vec hits() const;
  /// Σ_k (p_k − [k is the label])², for each.
  arma::vec brier_scores() const;
};
Trials trials_of(const arma::mat& held_out, const Labels& labels);
/// With the rows' weights.
Trials trials_of(const arma::mat& held_out, const Problem& problem);

/// The places that `rows` have among the labeled rows.
arma::uvec places_among_labeled(const arma::uvec& rows, const Labels& labels);

}  // namespace semisup
