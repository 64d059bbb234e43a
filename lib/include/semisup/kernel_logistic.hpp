#pragma once

#include <cstddef>
#include <semisup/export.hpp>
#include <semisup/method.hpp>

namespace semisup {

/// Kernel logistic regression for tables whose columns differ in kind and in worth. Each feature
/// becomes its normal score among all rows, times a weight from its importance in a forest. It
/// minimizes Σ −log p(y | x) + regularization / 2 · ‖f‖², with the kernel
///
///     12 exp(−‖x − x′‖₁ / (kernel_width · mean distance)) + 3 x·x′ / mean ‖x‖².
struct SEMISUP_API KernelLogisticOptions {
  double regularization = 1;
  double kernel_width = 1.4;
  /// The weight of a feature that the forest never uses; the most important one has 1.
  double least_weight = 0.2;
  /// The most labeled rows at which the kernel is centered.
  std::size_t landmarks = 1000;
  /// As in LogisticOptions.
  double tolerance = 1e-5;
  std::size_t max_iterations = 500;
};
using KernelLogistic = Method<KernelLogisticOptions>;
extern template class Method<KernelLogisticOptions>;

}  // namespace semisup
