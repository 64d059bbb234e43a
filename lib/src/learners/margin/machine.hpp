#pragma once

#include <semisup/svm.hpp>

#include "core/option_table.hpp"
#include "data/normalized.hpp"
#include "data/transform.hpp"
#include "numeric/lbfgs.hpp"

// What `svm` and `s3vm` share. Their parameters are a point [W b] with a row for each class.

namespace semisup {

/// The class scores of some rows, as a linear function of the point.
class MarginScores {
 public:
  MarginScores(const Problem& problem, const arma::uvec& rows, const Context& context);

  /// The rows' weights, scaled to sum to 1.
  const arma::rowvec& weights() const { return weights_; }

  /// classes × rows. Only the differences within a column matter, so the last score is held at 0.
  arma::mat operator()(const arma::mat& point, const Context& context) const;

  /// The gradient of a loss, from its slopes along the scores. Each column of those sums to 0.
  arma::mat gradient(const arma::mat& slopes, const Context& context) const;

  /// The scores as a map of the features.
  Affine map(const arma::mat& point) const;

 private:
  MarginScores(const Problem& problem, const arma::uvec& rows, const ColumnStatistics& statistics);

  /// A copy of the rows if they are few, and otherwise all rows.
  Normalized data_;
  /// The rows' places in `data_`.
  arma::uvec places_;
  /// Brings the total variance to 1.
  double unit_;
  arma::rowvec weights_;
};

/// A problem in the space of its kernel.
class Machine {
 public:
  /// Fills in the options that it chooses.
  Machine(SvmOptions& options, const Problem& problem, const Context& context);

  const Problem& problem() const { return problem_; }
  const Features& features() const { return space_.features; }
  arma::mat origin() const { return arma::zeros(targets_.n_rows, features().dimensions() + 1); }

  /// The labeled rows' mean hinge, and the penalty on W.
  double supervised_loss(const arma::mat& point, arma::mat& gradient, const Context& context) const;

  /// Moves `point` to the minimum of that loss.
  Descent solve_supervised(arma::mat& point, const Context& context) const;

  /// The model and the probabilities, with an empty summary.
  Fit fit_at(const arma::mat& point, const Context& context) const;

 private:
  /// Its transform is null for the linear kernel.
  Transformed space_;
  Problem problem_;
  MarginScores labeled_;
  arma::mat targets_;
  SvmOptions options_;
};

template <class Options>
void describe_machine(Options& options, OptionTable& table) {
  table.add("kernel", options.kernel, {"linear", "rbf"}, "Flat boundaries, or curved ones");
  table.add("kernel-width", options.kernel_width, above(0),
            "Width of the RBF kernel, in the features' unit; auto takes it from their distances");
  table.add("landmarks", options.landmarks, at_least(1),
            "Most rows on which the RBF kernel is approximated");
  table.add("regularization", options.regularization, above(0),
            "Weight of half the squared norm of the weights, against the labels' mean loss");
  for (const char* name : {"kernel-width", "landmarks"}) {
    table.needs(name, "kernel=rbf", [&] { return options.kernel == Kernel::rbf; });
  }
}

}  // namespace semisup
