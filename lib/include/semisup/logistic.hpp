#pragma once

#include <cstddef>
#include <semisup/export.hpp>
#include <semisup/method.hpp>

namespace semisup {

/// Multinomial logistic regression on the labeled rows: minimizes
/// Σ −log p(y | x) + regularization / 2 · ‖W‖², with x in units of the data's mean column variance.
struct SEMISUP_API LogisticOptions {
  double regularization = 1;
  /// Stop when the gradient's norm is below this, relative to that of the parameters.
  double tolerance = 1e-6;
  std::size_t max_iterations = 500;
};
using Logistic = Method<LogisticOptions>;
extern template class Method<LogisticOptions>;

}  // namespace semisup
