#pragma once

#include <optional>
#include <semisup/learner.hpp>

#include "data/normalized.hpp"

namespace semisup {

/// What the other rows say of a row's class. A row's own class never takes part, or it would
/// confirm itself, and every source would look perfect.
class FeatureEvidence {
 public:
  /// The problem has features or a graph. It refers to the context.
  FeatureEvidence(const Problem& problem, const Context& context, Summary& summary);

  /// For each row, the mean of its neighbors' columns.
  arma::mat neighbor_means(const arma::mat& values) const;

  /// Scores of the classes, each classes × rows: the log of how much commoner a class is among the
  /// row's neighbors and, if there are features, how far the row lies toward the class's mean.
  std::vector<arma::mat> scores(const arma::mat& probabilities, const arma::rowvec& weights,
                                const arma::vec& priors) const;

 private:
  arma::mat toward_means(const arma::mat& responsibilities) const;

  const Context& context_;
  Graph graph_;
  arma::rowvec degrees_;
  std::optional<Normalized> features_;
  /// Of each normalized row.
  arma::rowvec squared_lengths_;
};

/// Σ strength · score.
arma::mat combined_scores(const std::vector<arma::mat>& scores, const arma::vec& strengths);

/// One step of the strengths toward those at which softmax(log priors + Σ strength · score) best
/// predicts what was observed of each row, given as its log-likelihood under each class. `usual` is
/// their prior, and is worth a few rows. Useless features so get the strength 0.
void fit_strengths(const std::vector<arma::mat>& scores, const arma::vec& priors,
                   const arma::mat& observed, const arma::rowvec& weights, const arma::vec& usual,
                   arma::vec& strengths);

}  // namespace semisup
