#pragma once

#include <cstddef>
#include <optional>
#include <semisup/dataset.hpp>
#include <vector>

#include "columns/table_survey.hpp"
#include "table/table.hpp"
#include "table/typed_table.hpp"

namespace semisup {

/// Where in a table each part of a data set is, and how to read it.
struct TablePlan {
  /// A model's, or else as much of one as is known before the values are.
  Schema schema{};
  std::size_t rows = 0;
  bool with_last_blanks = false;
  std::optional<std::size_t> label{};
  std::optional<std::size_t> id{};
  std::optional<std::size_t> weight{};
  /// The caller's group column, or else the columns of ids, which are groups if they repeat.
  std::vector<std::size_t> groups{};
  /// The columns that become features, as yet without values, and the table's column for each.
  std::vector<TypedColumn> columns{};
  std::vector<std::size_t> sources{};
  /// For each of the table's columns, about how much text it holds; or none.
  std::vector<std::size_t> bytes{};
  Remarks notes{};
  Remarks warnings{};

  /// The numbers that a row's number and list columns hold together.
  std::size_t width() const {
    return columns.empty() ? 0 : columns.back().first + columns.back().width;
  }
  void add(std::size_t source, TypedColumn column) {
    column.first = width();
    columns.push_back(std::move(column));
    sources.push_back(source);
  }
};

/// The plan for rows to fit on. It notes every guess.
TablePlan plan_table(const Table& table, const TableSurvey& survey, const ReadOptions& options);

/// The plan for a model's rows.
TablePlan match_table(Table& table, const Schema& model, const ReadOptions& options);

/// The table's column for each of a model's. Throws if one is absent or ambiguous.
std::vector<std::size_t> find_columns(const Table& table, const std::vector<Column>& columns);

}  // namespace semisup
