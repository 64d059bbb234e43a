#pragma once

#include <semisup/learner.hpp>

#include "validation/trials.hpp"

namespace semisup {

/// How the labeled rows seem to have been chosen.
enum class Sampling { random, by_class, by_confidence, audit };

/// A fit's held-out answers, weighted so that they stand for its unlabeled rows.
struct WeightedTrials {
  /// As the fit gave them, and calibrated: each without its own unit.
  Trials trials;
  arma::mat calibrated;
  /// They sum to 1, or to less where some unlabeled rows are unlike every trial.
  arma::vec weights;

  /// The unlabeled rows or a sample of them: their calibrated probabilities, the confidence that
  /// the fit gave them, and their weights, which sum to 1.
  arma::mat unlabeled;
  arma::vec unlabeled_confidence;
  arma::vec unlabeled_weights;
  /// How many independent observations they are worth.
  double unlabeled_size = 0;

  Sampling sampling = Sampling::random;
  /// Under sampling by class: each class's share of the unlabeled rows, and its variance.
  std::vector<Estimate> shares{};
  arma::vec share_variances{};
  /// The trials' columns in Fit::held_out.
  arma::uvec places{};

  /// For each trial, 1 if other `answers`, laid out as Fit::held_out, get it right.
  arma::vec hits_of(const arma::mat& answers) const {
    return Trials{answers.cols(places), trials.classes}.hits();
  }

  /// How many independent trials some weights are worth: Kish's effective sample size, over units.
  double effective_size(const arma::vec& some_weights) const;
};

/// `fit` must have a held-out answer.
WeightedTrials weigh_trials(const Problem& problem, const Fit& fit);

/// Each column's greatest value.
inline arma::vec confidences_of(const arma::mat& probabilities) {
  return arma::max(probabilities, 0).t();
}

/// 1 where the class is `k`, else 0.
inline arma::vec indicator(const arma::uvec& classes, std::size_t k) {
  return arma::conv_to<arma::vec>::from(classes == k);
}

}  // namespace semisup
