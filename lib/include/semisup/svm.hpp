#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/method.hpp>

namespace semisup {

enum class Kernel {
  linear,
  /// exp(−‖x − x′‖² / kernel_width²), approximated on a sample of landmark rows.
  rbf,
};

/// A multi-class support vector machine on the labeled rows: minimizes
/// mean hinge(y, f(x)) + regularization / 2 · ‖W‖² for scores f(x) = W x + b, with x in units that
/// give the data a total variance of 1. The hinge is smooth, and is 0 once the right class leads
/// every other by 1.
struct SEMISUP_API SvmOptions {
  Kernel kernel = Kernel::linear;
  /// In the features' own unit. Unset: from the distances between the rows.
  std::optional<double> kernel_width{};
  std::size_t landmarks = 256;
  /// Unset: 0.05 / ((classes − 1) · √labels).
  std::optional<double> regularization{};
  /// Stop when the gradient's norm is below this, relative to that of the parameters.
  double tolerance = 1e-6;
  std::size_t max_iterations = 1000;
};
using Svm = Method<SvmOptions>;
extern template class Method<SvmOptions>;

}  // namespace semisup
