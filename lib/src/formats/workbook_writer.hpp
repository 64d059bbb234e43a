#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "bytes/zip_archive.hpp"

namespace semisup {

/// Writes a table as an .xlsx workbook, with a frozen header. It holds the rows compressed.
/// libxlsxwriter would round numbers to 16 digits, and conda-forge does not have it.
class WorkbookWriter {
 public:
  struct Date {
    double serial;
    bool with_time;
  };
  /// Text is never taken for anything else, and none is an empty cell.
  using Value = std::variant<std::string_view, double, bool, Date>;

  /// With `choices` it is a form to fill in. Its text is then wrapped, and cut where no cell could
  /// hold it; its last column offers the choices, and takes whatever is typed as text. Messages
  /// name the `file`.
  WorkbookWriter(std::string file, std::vector<std::string> header,
                 std::optional<std::vector<std::string>> choices);

  void add_row(std::span<const Value> values);
  /// Returns the file's bytes.
  std::string finish();

 private:
  void add_cell(std::size_t column, const Value& value);
  std::string_view fitted(std::string_view text, std::size_t column) const;
  /// What comes before the rows. The first of them decide how wide the columns are.
  std::string worksheet_start() const;
  void flush();

  std::string file_;
  std::vector<std::string> header_;
  std::optional<std::vector<std::string>> choices_;
  /// Of each column: its name, such as AB, and the length of its longest cell.
  std::vector<std::string> letters_;
  std::vector<std::size_t> widths_;
  std::size_t lines_ = 0;
  /// The worksheet's XML: so many bytes in the archive, and then these.
  ZipWriter archive_;
  std::size_t flushed_ = 0;
  std::string pending_;
};

/// Throws unless a worksheet has room for a header and so many rows.
void require_worksheet_room(const std::string& file, std::size_t rows);

}  // namespace semisup
