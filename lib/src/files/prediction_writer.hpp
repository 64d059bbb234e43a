#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <semisup/predictions.hpp>
#include <string>
#include <vector>

#include "files/table_writer.hpp"

namespace semisup {

/// write_predictions(), a block at a time. The file appears at commit().
class PredictionWriter {
 public:
  struct Columns {
    /// The input's own, in place of the row's number and id.
    bool append = false;
    bool reasons = false;
    /// Outputs::top.
    std::size_t top = 0;
  };

  /// `data` gives the names of the classes and the columns. Each member of the team writes its own
  /// run of the rows, and commit() joins them in order of rank. It refers to the team.
  PredictionWriter(const std::filesystem::path& file, const Dataset& data, Columns columns,
                   Context context, const Team& team = {});
  ~PredictionWriter();

  /// The next rows. `data` gives their numbers, and their ids or cells.
  void write(const Predictions& predictions, const Dataset& data);
  void commit();

 private:
  void write_rows(const Predictions& predictions, const Dataset& data);
  void write_parquet(const Predictions& predictions, const Dataset& data);

  Context context_;
  std::vector<std::string> classes_;
  bool with_ids_;
  bool with_cells_;
  bool with_reasons_;
  /// No more than there are classes.
  std::size_t top_;
  std::vector<std::string> names_;
  /// Either these two, or the last.
  std::optional<OutputFile> parquet_file_;
  std::unique_ptr<class ParquetWriter> parquet_;
  std::optional<TableWriter> table_;
};

}  // namespace semisup
