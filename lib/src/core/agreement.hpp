#pragma once

#include <semisup/team.hpp>

// Members on unlike processors round differently. If each took a branch by its own figures, one
// might stop while the others wait for it in a sum.

namespace semisup {

inline const Team& team_of_one() {
  static const Team alone;
  return alone;
}

/// The first member's value, for every member.
inline double broadcast(const Team& team, double value) {
  if (team.rank() > 0) value = 0;
  team.sum({&value, 1});
  return value;
}

inline bool holds_for_all(const Team& team, bool holds) {
  double failures = holds ? 0 : 1;
  team.sum({&failures, 1});
  return failures == 0;
}

}  // namespace semisup
