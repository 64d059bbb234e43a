#pragma once

#include "learners/supervised/training_set.hpp"
#include "model/kernel_model.hpp"

namespace semisup {

/// Scales each feature's scores by its importance to a forest, from `least_weight` to 1.
void weigh_by_importance(RankScores& ranks, const TrainingSet& examples, double least_weight,
                         const Context& context);

/// Features in which a kernel machine is linear. The kernel is a Laplace kernel plus a linear one,
/// on rank scores. With the landmarks' kernel matrix L Lᵀ, the features are L⁻¹ k(landmarks, x),
/// and the norm of the scores is that of their weights (Williams and Seeger 2001).
class KernelFeatures {
 public:
  /// Rank scores, one column each, with their weights.
  struct Points {
    arma::mat scores;
    arma::vec weights;
  };

  /// `relative_width` is in mean distances between the landmarks and the rows.
  KernelFeatures(const Points& landmarks, const Points& rows, double relative_width);

  /// One column for each of the rows. It can be taken once.
  arma::mat take_values() { return std::move(values_); }

  /// The model whose class scores are `linear` in these features. `ranks` made the rank scores from
  /// the `used` ones of so many `dimensions`.
  ModelPtr model(const Affine& linear, std::size_t dimensions, arma::uvec used,
                 RankScores ranks) const;

 private:
  double width_;
  double slope_;
  /// One row each, in units of the width.
  arma::mat landmarks_;
  arma::mat factor_;
  arma::mat values_;
};

}  // namespace semisup
