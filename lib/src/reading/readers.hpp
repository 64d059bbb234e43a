#pragma once

#include <semisup/dataset.hpp>
#include <semisup/team.hpp>
#include <span>

#include "bytes/input_file.hpp"
#include "columns/table_plan.hpp"
#include "formats/sources.hpp"
#include "joins/given_labels.hpp"
#include "joins/row_check.hpp"

// One reader for each format. With `for_model`, data.schema is a fitted model's, and is followed;
// otherwise the reader fills it in. Labels are left unset if the files hold none, or for a model.

namespace semisup {

/// What label files are joined with: for each row of a table, its own label, if the table has a
/// column of them, and its check, if a label file may be a sheet.
struct OwnRows {
  TextList labels{};
  std::vector<RowCheck> checks{};
};

/// With label files, the labels are left unset.
OwnRows read_table(Table& table, const ReadOptions& options, Purpose purpose,
                   const Context& context, Dataset& data);
/// Its two steps.
TablePlan plan_for(Table& table, const ReadOptions& options, Purpose purpose, Dataset& data);
OwnRows read_planned(Table& table, const TablePlan& plan, const ReadOptions& options,
                     Purpose purpose, const Context& context, Dataset& data);
void read_libsvm(std::span<InputFile> files, const ReadOptions& options, bool for_model,
                 Dataset& data);
/// .npy and IDX.
void read_arrays(std::span<InputFile> files, const ReadOptions& options, bool for_model,
                 Dataset& data);

inline bool may_be_array(Format format) {
  return format == Format::automatic || format == Format::npy || format == Format::idx;
}

/// Throws OptionError for options that no file could follow.
void check_read_options(const ReadOptions& options);
/// Throws, or adds a warning, if an array's rows are not what the model in data.schema takes.
void check_array_suits_model(const std::string& file, std::size_t dimensions, Dataset& data);
/// Throws for options that only a table can follow, or if an array would have no labels.
void check_no_columns_named(const std::string& file, const ReadOptions& options);
void check_array_has_labels(const std::string& file, const ReadOptions& options);

/// For labels of rows that are not all in memory.
struct RowsElsewhere {
  /// Each member keeps the labels of its own share of the rows, and reads no others of an array.
  const Team* team = nullptr;
  /// Fills in the data's ids, when a label file needs them.
  std::function<void()> read_ids{};
};

/// Sets the class names and the audit in `data`. A row that the files do not list keeps its label
/// in `own`.
GivenLabels read_label_files(const ReadOptions& options, std::size_t rows, const Context& context,
                             Dataset& data, const OwnRows& own = {},
                             const RowsElsewhere& elsewhere = {});
/// Adds to a data set that has its rows.
void read_edges(const ReadOptions& options, const Context& context, Dataset& data);

}  // namespace semisup
