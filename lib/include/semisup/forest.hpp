#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/method.hpp>

namespace semisup {

/// Breiman's random forest on the labeled rows. Each tree is grown on a bootstrap sample, by the
/// splits that most lower Gini impurity, and the trees' class shares are averaged.
struct SEMISUP_API ForestOptions {
  std::size_t trees = 200;
  /// The features, drawn at random, among which each split is chosen. Unset: √features.
  std::optional<std::size_t> split_features{};
  /// The fewest rows in a leaf. Unset: 1 for each 2,000 labels, which bounds the model's size.
  std::optional<std::size_t> leaf_size{};
};
using Forest = Method<ForestOptions>;
extern template class Method<ForestOptions>;

}  // namespace semisup
