#pragma once

#include <semisup/problem.hpp>

namespace semisup {

/// The labeled rows that must be held out together, and that count as one observation.
///
/// Rows of one source are alike: those of a group or, without groups, the copies of a row. A source
/// is one unit, so that no row is answered from its own twin. But where unlabeled rows come from
/// labeled sources, twins are part of the task, and that share of the labeled rows stand alone.
struct Units {
  /// For each labeled row, a number below `count`.
  arma::uvec of_labeled;
  std::size_t count = 0;
  /// How many independent observations the unlabeled rows are worth.
  double unlabeled = 0;

  /// If so, a learner's leave-one-out or out-of-bag answers do not leak.
  bool single_rows() const { return count == of_labeled.n_elem; }
};

Units units_of(const Problem& problem);

/// For a problem of which no label could be held out: a clause that gives the cause and the remedy.
std::string why_none_is_held_out(const Problem& problem);

}  // namespace semisup
