#pragma once

#include <semisup/pipeline.hpp>

#include "data/scaling.hpp"
#include "data/training_rows.hpp"
#include "data/wild_cells.hpp"

namespace semisup {

/// What a pipeline does to each cell before any method sees it.
struct Preparation {
  /// Null if no cell was wild.
  std::shared_ptr<const Clipping> clipping{};
  std::shared_ptr<const Scaling> scaling{};
  /// Whether the method takes missing values as they are.
  bool keeps_gaps = false;

  Features apply(const Features& features, const Context& context) const;
};

/// Learns from the rows, without their labels. `columns` is as in Problem. It resolves an automatic
/// `scale`, and tells the summary what it found.
Preparation learn_preparation(const TrainingRows& rows, const std::vector<ColumnSpan>& columns,
                              Scale& scale, const Traits& method, const Context& context,
                              Summary& summary);

/// The same for a problem in memory, with the prepared features. Cached.
struct Prepared {
  Preparation preparation;
  Features features;
};
Prepared prepare(const Problem& problem, Scale& scale, const Traits& method, const Context& context,
                 Summary& summary);

}  // namespace semisup
