#pragma once

#include "columns/table_plan.hpp"
#include "table/cell_text.hpp"

namespace semisup {

/// Reads Problem::groups from a table. It refers to its arguments.
class GroupReader {
 public:
  GroupReader(const Table& table, const TablePlan& plan, const ReadOptions& options);

  /// A row with a blank cell is a group of its own.
  void read(const Row& row);
  void finish(Dataset& data) const;

 private:
  const Table& table_;
  const TablePlan& plan_;
  bool named_;
  Blanks blanks_;
  /// For each of the plan's group columns, a hash of each row's cell.
  std::vector<std::vector<arma::uword>> keys_;
};

}  // namespace semisup
