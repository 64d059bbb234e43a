#pragma once

#include <semisup/learner.hpp>

#include "validation/trials.hpp"

namespace semisup {

/// A fit's held-out answers, weighted so that they stand for its unlabeled rows.
struct WeightedTrials {
  /// As the fit gave them, and calibrated: each without its own unit.
  Trials trials;
  arma::mat calibrated;
  /// They sum to 1, or to less where some unlabeled rows are surer than every trial.
  arma::vec weights;

  /// The unlabeled rows or a sample of them: their calibrated probabilities, the confidence that
  /// the fit gave them, and their weights, which sum to 1.
  arma::mat unlabeled;
  arma::vec unlabeled_confidence;
  arma::vec unlabeled_weights;
  /// How many independent observations they are worth.
  double unlabeled_size = 0;

  /// 0 for a class's only label, else 1. A fit without that label has not met the class, so the
  /// trial is a certain miss, and stands for the rows of classes that have no label (Good 1953).
  arma::vec met = arma::ones(trials.size());
  /// For each trial, how much more right the fit is once it has the label: 1, 0 or −1. The mean
  /// measures how often other training labels would change an outcome.
  arma::vec unstable = arma::zeros(trials.size());
  /// The share of the other labels that count as trials and lie in another fold, so that they and
  /// a given trial each help to answer the other.
  double mutual = 1;

  Sampling sampling = Sampling::random;
  /// The share of all unlabeled rows that `unlabeled` stands for.
  double covers = 1;
  /// Under sampling by class: each class's share of the unlabeled rows, and its variance.
  std::vector<Estimate> shares{};
  arma::vec share_variances{};
  /// The trials' columns in Fit::held_out, and the problem's rows that `unlabeled` holds.
  arma::uvec places{};
  arma::uvec unlabeled_rows{};

  /// For each trial, 1 if other `answers`, laid out as Fit::held_out, get it right.
  arma::vec hits_of(const arma::mat& answers) const {
    return Trials{answers.cols(places), trials.classes}.hits() % met;
  }

  /// How many independent trials some weights are worth: Kish's effective sample size, over units.
  double effective_size(const arma::vec& some_weights) const;

  /// Fewer than that, by up to half, since trials share their training labels. An outcome varies
  /// with its row, and by half of `unstable` with those labels. The second part counts twice in a
  /// mean, as far as it is `mutual` (Hoeffding's decomposition).
  double independent_size(const arma::vec& some_weights) const;
};

/// With each trial weighted as its row is. They are to describe the unlabeled rows that are not
/// `left_out`, which ascend. `fit` must have a held-out answer.
WeightedTrials trials_of(const Problem& problem, const Fit& fit, const arma::uvec& left_out);

/// Each column's greatest value.
inline arma::vec confidences_of(const arma::mat& probabilities) {
  return arma::max(probabilities, 0).t();
}

/// Each column's most probable class.
inline arma::uvec answers_in(const arma::mat& probabilities) {
  return arma::index_max(probabilities, 0).t();
}

/// 1 where the class is `k`, else 0.
inline arma::vec indicator(const arma::uvec& classes, std::size_t k) {
  return arma::conv_to<arma::vec>::from(classes == k);
}

}  // namespace semisup
