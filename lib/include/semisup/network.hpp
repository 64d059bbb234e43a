#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/method.hpp>
#include <semisup/neighbor_graph.hpp>
#include <vector>

namespace semisup {

/// Which of a network's values should vary little along the graph's edges.
enum class SmoothAt {
  /// The class scores.
  output,
  /// The last hidden layer.
  hidden,
  /// A second output, of one value for each class, that is kept from collapsing to a point.
  embedding,
};

/// A softmax on zero or more layers of tanh units. It minimizes
///
///     mean cross-entropy + regularization / (2 · labels) · ‖weights‖²
///       + entropy · (mean entropy of the unlabeled rows + balance_weight · KL(their shares))
///       + smoothness · fᵀLf.
///
/// The KL divergence is from the shares that the labels suggest. fᵀLf is measured against that of
/// the features' first principal component, at variance 1.
struct SEMISUP_API NetworkOptions {
  /// The number of units in each hidden layer.
  std::vector<std::size_t> hidden{24, 16};
  /// Unset: 1 without a hidden layer, as in Logistic; else 0.1, or 0.001 if the output is smoothed.
  std::optional<double> regularization{};
  double entropy = 0;
  /// 0 is plain entropy minimization, under which one class may take every row.
  double balance_weight = 1;
  double smoothness = 0;
  SmoothAt smooth_at = SmoothAt::output;
  GraphOptions graph{};
  /// Stop when the gradient's norm is below this, relative to that of the parameters.
  double tolerance = 1e-4;
  std::size_t max_iterations = 1000;
};
using Network = Method<NetworkOptions>;
extern template class Method<NetworkOptions>;

}  // namespace semisup
