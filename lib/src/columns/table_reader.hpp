#pragma once

#include "columns/table_plan.hpp"

namespace semisup {

/// All of a data set but its features and labels: the columns are still in Dataset::table. `also`
/// sees each row.
Dataset read_columns(Table& table, const TablePlan& plan, const ReadOptions& options,
                     const Context& context, const RowVisitor& also = {});

}  // namespace semisup
