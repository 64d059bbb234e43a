#pragma once

#include <memory>
#include <semisup/problem.hpp>

#include "data/selection.hpp"
#include "model/preparation.hpp"

namespace semisup {

/// Turns rows into points whose Euclidean distances say how alike they are: prepared as a Pipeline
/// would by default, and of length 1 if they are documents.
struct RowSpace {
  /// May be null.
  std::shared_ptr<const Selection> selection;
  Preparation preparation;
  bool unit_length = false;

  /// Learns from these rows of the problem.
  static RowSpace of(const Problem& problem, const arma::uvec& rows, Context context);

  Features operator()(const Features& features, const Context& context) const;
};

}  // namespace semisup
