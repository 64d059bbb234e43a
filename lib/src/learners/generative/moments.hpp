#pragma once

#include <functional>

#include "learners/generative/mixture_rows.hpp"
#include "model/mixture_scores.hpp"

namespace semisup {

/// Sufficient statistics: all that the M-step needs to know of the rows. Below, r is a row's
/// weighted posterior, u is 1 or its precision under Student's t, x holds its numbers as in
/// Mixture, and n its counts of levels. Where x has gaps, the sums are expectations.
struct Moments {
  /// Σ r, Σ r u and Σ r u x, for each component.
  arma::vec counts;
  arma::vec masses;
  arma::mat sums;
  /// Σ r u x xᵀ, for each covariance.
  std::vector<arma::mat> scatters;
  /// Σ r n, components × levels.
  arma::mat tallies{};
  /// The rows' weighted log Σ exp(MixtureScores::scores).
  double log_sum = 0;

  static Moments zero(std::size_t dimensions, std::size_t components, std::size_t scatters,
                      std::size_t levels);
  /// For the E-step with these densities. If they are linear, the scatter of the rows with 0 in
  /// their gaps does not depend on the posteriors. So `scatters` then holds only what the gaps add
  /// to it, and is empty if there are none.
  static Moments zero(const Densities& densities, bool has_missing);

  void add(const Moments& other, double factor);
  Moments& operator+=(const Moments& other) {
    add(other, 1);
    return *this;
  }
};

/// What add(block, partial) adds for each block, summed over all rows.
Moments sum_moments(const RowSource& source, const Moments& zero, const Context& context,
                    const std::function<void(Block, Moments&)>& add);

/// The moments with one component for each class, and 0 in the gaps, if the labeled rows are of
/// their classes and the others are shared out by `responsibilities`. That is classes × rows, or
/// empty to leave them out.
Moments assigned_moments(const MixtureRows& rows, const arma::mat& responsibilities,
                         std::size_t scatters, const Context& context);

/// Adds the rows, each shared among the components by its weighted `posteriors`.
void add_moments(const Densities& densities, const MixtureScores& block, const LevelCounts& counts,
                 const arma::mat& posteriors, Moments& moments);

/// From the scores of components × rows, in equal runs for the classes, to classes × rows.
arma::mat class_posteriors(const arma::mat& scores, std::size_t classes);

/// Rules out, for each labeled row, the components of the other classes.
void impose_labels(arma::mat& scores, const arma::Col<int>& labels, std::size_t classes);

struct ExpectationRule {
  std::size_t classes;
  double unlabeled_weight;
  /// Give each row to its best component alone.
  bool hard;
  /// Work in single precision if that is safe. Moments::log_sum is then lowered by an allowance for
  /// its rounding, so that it does not exceed the true one.
  bool single_precision = false;
};

/// The E-step, for one block and for all rows.
void expectation(RowBlock rows, const Densities& densities, ExpectationRule rule, Moments& moments);
Moments expectation(const MixtureRows& rows, const Densities& densities, ExpectationRule rule,
                    const Context& context);

}  // namespace semisup
