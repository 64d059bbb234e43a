#pragma once

#include <string_view>

#include "columns/column_survey.hpp"

namespace semisup {

/// What a column is for. Those up to `embedding` become features.
enum class Role {
  numbers,
  categories,
  text,
  embedding,
  /// Named like an id.
  id,
  /// Short text that never repeats.
  names,
  /// Whole numbers that only count the rows.
  counter,
  /// The same, after some rows were removed.
  rising,
  dates,
  /// Occasional remarks, or text that is too varied for categories and too short for prose.
  free_text,
  /// Numbers with different units, or as many numbers as words that are too varied to be slips.
  mixed,
  uneven_lists,
  constant,
  empty,
  /// Appended by an earlier run.
  answers,
  /// Filled only where the label is, or the label's id.
  twin,
  /// Guesses at the class.
  votes,
  /// The label column, the caller's id or weight column, or one to ignore.
  reserved,
};

inline bool is_feature(Role role) { return role <= Role::embedding; }

inline bool is_informative(Role role) { return is_feature(role) || role == Role::votes; }

/// Whether the guess needs another pass, in which the column's numbers are listed too.
bool needs_numbers_listed(const ColumnSurvey& survey);

/// Throws for a stray word among numbers. `name` is the header's own cell.
Role guess_role(std::string_view name, bool is_first, CellType type, const ColumnSurvey& survey,
                std::size_t rows);

/// Why columns of a role are left out, as in "left out 'x' (constant)".
struct Omission {
  std::string reason{};
  /// Whether they hold measurements that no option can make features of.
  bool doubtful = false;
};

Omission omission(Role role);

}  // namespace semisup
