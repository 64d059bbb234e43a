#pragma once

#include <semisup/neighbor_graph.hpp>

#include "data/selection.hpp"
#include "model/preparation.hpp"

namespace semisup {

/// Turns rows into points whose Euclidean distances say how alike they are: prepared as a Pipeline
/// would by default, and of length 1 if they are documents.
class RowSpace {
 public:
  /// Learns from these rows of the problem.
  RowSpace(const Problem& problem, const arma::uvec& rows, Context context);

  Features operator()(const Features& features, const Context& context) const;

 private:
  std::shared_ptr<const Selection> selection_;
  Preparation preparation_;
  Metric metric_ = Metric::euclidean;
};

}  // namespace semisup
