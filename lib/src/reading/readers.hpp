#pragma once

#include <semisup/dataset.hpp>

#include "columns/table_plan.hpp"
#include "joins/label_files.hpp"

// The steps from files to a Dataset, for those who hold only some of the rows at a time.

namespace semisup {

/// Throws OptionError for options that no file could follow.
void check_read_options(const ReadOptions& options);
/// Throws for options that only a table can follow.
void check_no_columns_named(const std::string& file, const ReadOptions& options);

/// The labels of an array's rows. Throws if there are none, and must be some.
JoinedLabels read_array_labels(const std::string& file, const DataRows& rows,
                               const ReadOptions& options, const Context& context,
                               const Team& team = {});

/// read_datasets() without a graph, or with a `model` read_new_rows(), of files that are open.
Dataset read_open_table(Table& table, const Schema* model, const ReadOptions& options,
                        const Context& context);

/// A table's rows with these labels, and the schema that is learned from them.
Dataset read_to_fit(Table& table, TableSurvey survey, const Labels& labels,
                    const ReadOptions& options, const Context& context);

/// A table's rows for the model that the plan was matched to.
Dataset read_for_model(Table& table, const TablePlan& plan, const ReadOptions& options,
                       const Context& context);

}  // namespace semisup
