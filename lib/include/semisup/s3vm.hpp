#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/svm.hpp>
#include <vector>

namespace semisup {

/// The semi-supervised support vector machine, which moves the boundaries of an Svm to where few
/// rows lie. It also chooses a class for each unlabeled row, and adds to the Svm's mean loss
///
///     unlabeled_weight · (their mean hinge + balance_weight · KL(their class shares ‖ balance)).
struct SEMISUP_API S3vmOptions {
  /// These four are as in SvmOptions.
  Kernel kernel = SvmOptions{}.kernel;
  std::optional<double> kernel_width{};
  std::size_t landmarks = SvmOptions{}.landmarks;
  std::optional<double> regularization{};
  /// The weight of all the unlabeled rows together, if that of all the labeled ones is 1. Unset: 1
  /// up to 25 labels a class, and falling in proportion beyond, so that enough labels prevail.
  std::optional<double> unlabeled_weight{};
  /// The relative size of each class among the unlabeled rows. Empty: estimated from the labels.
  std::vector<double> balance{};
  /// Unset: a given balance is binding, and an estimated one yields to clear gaps in the data.
  std::optional<double> balance_weight{};
  /// The number of steps in which the unlabeled rows get their weight.
  std::size_t stages = 8;
  /// Further searches from random starts, of which the lowest objective wins. Unset: 30 up to 100
  /// unlabeled rows, and otherwise 0.
  std::optional<std::size_t> restarts{};
  /// For the last stage. The earlier ones only lead the way, and are kept short.
  double tolerance = 1e-4;
  std::size_t max_iterations = 200;
};
using S3vm = Method<S3vmOptions>;
extern template class Method<S3vmOptions>;

}  // namespace semisup
