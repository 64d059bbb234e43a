#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bytes/output_file.hpp"
#include "files/output_column.hpp"
#include "table/dictionary.hpp"

namespace semisup {

/// Writes a table in the format that its name says: CSV, TSV, JSON Lines or .xlsx. The file appears
/// at commit().
class TableWriter {
 public:
  /// Appends a row's cells as text, one for each column. Several threads may call it at once.
  using Fill = std::function<void(std::size_t row, TextList& cells)>;

  /// A sheet's last column offers the `choices`, where the format can. The team is as for
  /// OutputFile.
  TableWriter(const std::filesystem::path& file, Output kind, std::vector<OutputColumn> columns,
              Context context = {}, const Team& team = {},
              const std::vector<std::string>& choices = {});
  ~TableWriter();

  /// The next rows, which `fill` counts from 0.
  void write(std::size_t rows, const Fill& fill);
  void commit();

 private:
  void start_delimited(bool with_mark);
  void start_json_lines();
  std::string delimited_lines(const TextList& cells) const;
  std::string json_lines(const TextList& cells) const;
  void add_to_workbook(const TextList& cells);

  OutputFile file_;
  std::vector<OutputColumn> columns_;
  Context context_;
  char delimiter_;
  /// In JSON Lines, what comes before each column's value. Otherwise empty.
  std::vector<std::string> keys_;
  std::unique_ptr<class WorkbookWriter> workbook_;
};

}  // namespace semisup
