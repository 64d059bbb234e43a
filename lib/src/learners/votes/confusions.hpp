#pragma once

#include "model/vote_model.hpp"

namespace semisup {

/// The M-step for the sources: each one's confusion matrix, drawn toward a simple form in which it
/// knows the class on a share of the rows, and guesses by its habit on the others.
///
/// A rule has no other vote to confuse its own with, so its table is of whether it fires.
class Confusions {
 public:
  /// `prior_votes` is what the simple form is worth to each class. It refers to the votes.
  Confusions(const Votes& votes, double prior_votes);

  const arma::uvec& rules() const { return rules_; }
  /// Where all sources are rules, the classes that have none. Only silence can speak for those, so
  /// it then counts as evidence. Otherwise a silent source has no opinion.
  const arma::uvec& silent_classes() const { return silent_classes_; }

  /// From classes × rows, the weight of each row in each class. `last` is the tables of the step
  /// before, or has only their weights, which stay.
  VoteTables fitted(const arma::mat& responsibilities, const arma::vec& priors,
                    const VoteTables& last) const;

 private:
  arma::mat counts(const arma::mat& responsibilities, const VoteTables& last) const;

  const Votes& votes_;
  double prior_votes_;
  /// classes × sources: the share of a source's votes that go to each class.
  arma::mat habits_;
  arma::uvec entries_;
  /// For each value of Votes::cast(), its place among the entries.
  arma::uvec places_;
  arma::uvec rules_;
  arma::uvec silent_classes_;
};

}  // namespace semisup
