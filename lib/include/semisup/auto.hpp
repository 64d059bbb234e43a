#pragma once

#include <cstddef>
#include <semisup/export.hpp>
#include <semisup/method.hpp>

namespace semisup {

/// A part of `auto` that can be left out: a family of candidates, or a step.
enum class AutoPart {
  none,
  forest,
  kernel,
  mixtures,
  margins,
  graphs,
  /// EM that starts from other candidates' answers.
  refinement,
  /// Judging the candidates by the unlabeled rows too.
  evidence,
  /// Estimating the classes' shares where the labels are not a random sample.
  shares,
  /// Teaching the blend to a small model that keeps no training row. Without it, the model is the
  /// blend itself.
  distillation,
};

/// Fits the methods that suit the kinds of columns, and averages their probabilities, each
/// weighted by how well it predicts labels that were hidden from it. The result is calibrated.
/// Summary::assessment holds the weights, the accuracy to expect, and whether the unlabeled rows
/// helped.
struct SEMISUP_API AutoOptions {
  /// The labels are hidden in this many turns.
  std::size_t folds = 4;
  /// A candidate is skipped if its fits would take more than about this many billion operations.
  double max_work = 2000;
  /// The candidates learn from at most this many unlabeled rows, and predict the others.
  std::size_t max_unlabeled = 20'000;
  AutoPart without = AutoPart::none;
};
using Auto = Method<AutoOptions>;
extern template class Method<AutoOptions>;

}  // namespace semisup
