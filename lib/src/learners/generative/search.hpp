#pragma once

#include <map>

#include "learners/generative/mixture_fitter.hpp"

namespace semisup {

/// The weight at which all unlabeled rows together count as the labels plus ten rows a class, if
/// that is at most 1.
double default_unlabeled_weight(double labeled, double rows, std::size_t classes);

/// Whether the options leave the structure, the unlabeled weight or the covariance's prior open.
bool needs_search(const GaussianEmOptions& options);

/// Settles what options leave open, by cross-validation: EM is run anew without each fold's labels,
/// on a few thousand of the rows, and predicts them. Every process that shares the rows gets the
/// same answers. It refers to the rows.
class MixtureSearch {
 public:
  struct Choice {
    GaussianEmOptions options;
    /// The log loss, summed over the held-out labels.
    double loss;
    /// That, plus what the choice must gain over the usual one.
    double cost;
  };

  MixtureSearch(const MixtureRows& all, const Context& context);

  /// The weight of the labels that can be held out. With none, every loss is 0.
  double held_weight() const { return held_weight_; }

  /// Settles the unlabeled weight and the prior of one structure. `briefly` tries no weight but 0
  /// and the usual one.
  Choice regularized(const GaussianEmOptions& open, bool briefly = false);
  /// Settles the structure too, and lists those that it tried if it was open.
  Choice best(const GaussianEmOptions& open, std::vector<TriedStructure>& tried);

  /// Fit::held_out, or nothing if the search left labels out. It has shaped the choice, so it can
  /// calibrate but is no estimate of accuracy.
  arma::mat held_out(const GaussianEmOptions& settled) const;

 private:
  /// components × the rows of each fold in turn.
  arma::mat held_out_scores(const GaussianEmOptions& settled) const;
  /// Each held-out label's log loss; infinite if a fit fails.
  const arma::vec& losses(const GaussianEmOptions& settled);
  double prior_handicap(const GaussianEmOptions& other, const GaussianEmOptions& usual);
  bool agrees_with_labels(const GaussianEmOptions& settled) const;
  double bic(GaussianEmOptions settled, const MixtureRows& rows) const;

  const MixtureRows& whole_;
  const RowSource& all_;
  Context context_;
  /// The few that stand in for them.
  MixtureRows rows_;
  /// For each fold, the rows without its labels, and its own rows.
  std::vector<std::pair<MixtureRows, RowBlock>> folds_;
  /// Of the folds' rows in turn: their places among the labeled rows, and the rows.
  arma::uvec places_;
  RowBlock held_;
  double held_weight_ = 0;
  double usual_weight_;
  std::size_t labels_;
  bool has_all_labels_;
  std::map<std::string, arma::vec> losses_;
};

/// Such as "covariance=per-class,components=2".
std::string structure_of(const GaussianEmOptions& settled);

}  // namespace semisup
