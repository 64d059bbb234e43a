#pragma once

#include <semisup/score.hpp>
#include <vector>

#include "experiment/results.hpp"
#include "validation/statistics.hpp"

namespace semisup::experiment {

/// The runs of one method in one setting of one data set.
struct Cell {
  std::size_t method = 0;
  /// In the order of their splits; they point into the Results.
  std::vector<const Run*> runs{};
  Score score{};
  /// Over the experiment's reference, if it has one and this is another method.
  std::optional<Gain> over_reference{};
};

/// One data set's cells: a row for each setting, with a cell for each of the data's methods.
using Cells = std::vector<std::vector<Cell>>;

/// The cells of each data set. The tests against counterparts are corrected together, and so are
/// those against the reference.
std::vector<Cells> summarize(const Results& results);

/// A method's mean over the settings; NaN unless it has the measure in each. A failed fit counts as
/// the worst possible, so that failing on the hard splits does not pay.
double overall_score(const Cells& cells, std::size_t method, Measure measure);

/// The methods across the data sets, by their overall scores.
struct Standings {
  /// The methods that have a score on every data set, the best first. The ranks follow this order.
  std::vector<std::size_t> order{};
  Ranking ranking{};
  /// Wilcoxon's test of each pair, all corrected together.
  std::vector<PairTest> pairs{};
  /// Whether two methods can be told apart, by their places in `order`.
  arma::umat differ{};
};

/// Empty unless two methods can be ranked on two data sets or more.
Standings rank_across_data(const Manifest& manifest, const std::vector<Cells>& summary);

}  // namespace semisup::experiment
