#pragma once

#include "learners/votes/confusions.hpp"
#include "learners/votes/feature_evidence.hpp"
#include "numeric/lbfgs.hpp"

namespace semisup {

/// Dawid and Skene's model (1979) with one more term: the hidden class explains each source's vote,
/// and also where the row lies among the others.
class VoteEm {
 public:
  /// Without these, and without features, it is their maximum likelihood.
  struct Safeguards {
    /// What the simple form of a confusion matrix is worth, in votes on each class.
    double prior_votes = 4;
    bool tempers_copies = true;
    /// EM stops once the rows' probabilities move by less than this, on average. From there on it
    /// mostly fits the noise of sparse sources.
    double tolerance = 1e-3;
  };

  struct Result {
    arma::vec priors{};
    VoteTables tables{};
    arma::vec strengths{};
    /// classes × rows: log-likelihoods, less a constant.
    arma::mat of_votes{};
    arma::mat of_features{};
    /// Each row's, without its own label.
    arma::mat probabilities{};
    double objective = 0;
  };

  /// It refers to its arguments. The votes must have as many classes as the labels.
  VoteEm(const Problem& problem, Safeguards safeguards, const Context& context, Summary& summary);

  /// With these labels in place of the problem's.
  std::pair<Result, Descent> fit(const Labels& labels) const;

  bool has_features() const { return features_.has_value(); }
  /// From 0, if neighbors' votes agree no more than any rows' do, to 1.
  double trust_in_graph() const { return trust_in_graph_; }
  /// classes × rows: the votes' shares, or 0 where there are none.
  const arma::mat& majority() const { return majority_; }
  /// With features or only rules, EM would in the end find clusters that are not the classes.
  bool stops_early() const { return features_ || arma::all(confusions_.rules()); }

 private:
  class Steps;

  arma::mat start(const Labels& labels) const;

  const Problem& problem_;
  const Context& context_;
  Safeguards safeguards_;
  Confusions confusions_;
  arma::vec source_weights_;
  std::optional<FeatureEvidence> features_;
  arma::mat majority_;
  double trust_in_graph_ = 0;
};

}  // namespace semisup
