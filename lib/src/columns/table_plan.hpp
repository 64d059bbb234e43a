#pragma once

#include <cstddef>
#include <optional>
#include <semisup/dataset.hpp>
#include <vector>

#include "table/table.hpp"
#include "table/typed_table.hpp"

namespace semisup {

/// Where in a table each part of a data set is, and how to read it.
struct TablePlan {
  std::size_t rows = 0;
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
  char decimal = '.';
  /// In a table of labels alone, a blank line is an unlabeled row, even at the end.
  bool with_last_blanks = false;
  /// False if the plan was made for other rows of the table than those that are read.
  bool surveyed = true;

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

/// What a table is read for.
enum class Purpose {
  fit,
  /// As Python's X: the caller chose the columns and their types, and gives the labels apart.
  fit_chosen_columns,
  predict,
};

/// Unset if there is none, and label files give the labels.
std::optional<std::size_t> find_label_column(const Table& table, const ReadOptions& options,
                                             Dataset& data);

/// Decides what each column is, and notes every guess.
TablePlan plan_table(Table& table, const ReadOptions& options, Purpose purpose, Dataset& data);

/// Finds the columns of the schema that `data` already has.
TablePlan match_table(Table& table, const ReadOptions& options, Dataset& data);

/// The table's column for each of a model's. Throws if one is absent or ambiguous.
std::vector<std::size_t> find_columns(const Table& table, const std::vector<Column>& columns);

/// For a message: which columns the table has, and which flag may help if they look wrong.
std::string header_hint(const Table& table);

}  // namespace semisup
