#pragma once

#include <semisup/problem.hpp>

#include "numeric/view.hpp"
#include "validation/units.hpp"

namespace semisup {

/// Held-out answers, a column each, and their labels.
struct Trials {
  arma::mat probabilities;
  arma::uvec classes;
  /// How much each counts. Their sum is the number of independent observations.
  arma::vec weights = arma::ones(classes.n_elem);
  /// Trials with the same number were held out together; see Units.
  arma::uvec units = sequence(classes.n_elem);

  std::size_t size() const { return classes.n_elem; }
  /// 1 where the most probable class is the label, else 0.
  arma::vec hits() const;
  /// Σ_k (p_k − [k is the label])², for each.
  arma::vec brier_scores() const;
  /// `values` has a column for each trial. For each, the weighted sum over the other units' trials.
  arma::mat sums_without_own_unit(const arma::mat& values) const;
};

/// The columns of Fit::held_out that hold an answer.
arma::uvec tried_places(const arma::mat& held_out);

/// What the trials of all fits to one problem have in common. Each vector has an entry for each
/// labeled row.
struct TrialDesign {
  arma::uvec classes;
  /// The rows' own weights, made to agree with the classes' shares where those are known.
  arma::vec weights;
  Units units;

  explicit TrialDesign(const Problem& problem);

  /// From answers that are laid out as Fit::held_out.
  Trials trials(const arma::mat& held_out) const;
};

}  // namespace semisup
