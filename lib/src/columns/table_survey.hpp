#pragma once

#include <optional>
#include <semisup/dataset.hpp>
#include <vector>

#include "columns/column_roles.hpp"

namespace semisup {

/// What each column of a table holds, and what it is for.
struct TableSurvey {
  std::optional<std::size_t> label{};
  std::optional<std::size_t> id{};
  std::optional<std::size_t> weight{};
  std::optional<std::size_t> group{};
  /// In a table of labels alone, a blank line is an unlabeled row, even at the end.
  bool with_last_blanks = false;
  RowCounts rows{};

  /// For each column. `guessed` is false where the caller chose the role.
  std::vector<ColumnSurvey> columns{};
  std::vector<Role> roles{};
  std::vector<bool> guessed{};
};

/// Gives every column a role. `also` sees each row once.
TableSurvey survey_table(Table& table, std::optional<std::size_t> label, const ReadOptions& options,
                         const RowVisitor& also = {});

/// Columns by which another file names the rows are ids, unless they are all there is to learn
/// from.
void take_as_ids(const std::vector<std::size_t>& keys, TableSurvey& survey);

/// A column that is filled only where the label is, such as the class's number, would answer for
/// the labeled rows and say nothing of the others.
void leave_out_twins(Table& table, const Labels& labels, const ReadOptions& options,
                     TableSurvey& survey);

}  // namespace semisup
