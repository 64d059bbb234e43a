#pragma once

#include <semisup/features.hpp>

#include "core/agreement.hpp"
#include "core/parallel.hpp"
#include "data/column_statistics.hpp"
#include "data/transform.hpp"

namespace semisup {

/// The rows that a pipeline prepares, in memory or in files. Every member of the team can read any
/// of them, by its number among all, but a pass over them covers only the member's own share.
class TrainingRows {
 public:
  virtual ~TrainingRows() = default;

  virtual std::size_t count() const = 0;
  virtual Features select(const arma::uvec& rows) const = 0;
  /// It may be a view. Safe to call from several threads.
  virtual Features range(Block rows) const = 0;

  virtual const Team& team() const { return team_of_one(); }
  /// Of all rows, after `transform` unless that is null.
  virtual ColumnStatistics statistics(const TransformPtr& transform,
                                      const Context& context) const = 0;
};

/// An equal run of the rows, by rank.
inline Block share_of(std::size_t rows, const Team& team) {
  return {rows * team.rank() / team.size(), rows * (team.rank() + 1) / team.size()};
}

}  // namespace semisup
