#pragma once

#include <semisup/export.hpp>
#include <semisup/method.hpp>
#include <semisup/neighbor_graph.hpp>

namespace semisup {

/// A vote among the nearest labeled rows, each weighted by exp(−4 d² / r²), with r the distance to
/// the last of them. It is the supervised counterpart of the graph methods.
struct SEMISUP_API KnnOptions {
  /// Unset: 1 + √(labeled rows / classes), and at most 15.
  std::optional<std::size_t> neighbors{};
  Metric metric = Metric::automatic;
  Search search = Search::automatic;
};
using Knn = Method<KnnOptions>;
extern template class Method<KnnOptions>;

}  // namespace semisup
