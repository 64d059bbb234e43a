#pragma once

#include <filesystem>
#include <memory>
#include <semisup/predictions.hpp>
#include <string>
#include <vector>

#include "bytes/output_file.hpp"

namespace semisup {

/// write_predictions(), a block at a time. The file appears at commit().
class PredictionWriter {
 public:
  struct Columns {
    /// The input's own, in place of the row's number and id.
    bool append = false;
    bool reasons = false;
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
  void write_csv(const Predictions& predictions, const Dataset& data);
  void write_parquet(const Predictions& predictions, const Dataset& data);

  OutputFile file_;
  char delimiter_;
  Context context_;
  std::vector<std::string> classes_;
  bool with_ids_;
  bool with_cells_;
  bool with_reasons_;
  std::vector<std::string> names_;
  std::unique_ptr<class ParquetWriter> parquet_;
};

}  // namespace semisup
