#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <semisup/dataset.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bytes/line_reader.hpp"

namespace semisup {

/// What a source says that a column holds.
enum class CellType { unknown, number, category, list, text };

struct Row {
  /// Without their quotes and the spaces around them.
  std::vector<std::string_view> cells;
  /// Where it starts.
  Place place;
  /// Only from a source that holds numbers as such: each cell's number or list, in place of a text.
  std::vector<std::span<const double>> numbers{};
  /// In a sample: how many rows were left out just before this one.
  std::size_t skipped = 0;
  /// Only from a sparse source: the columns, ascending, outside of which every cell is "0".
  const std::vector<std::size_t>* listed = nullptr;

  bool has_numbers(std::size_t column) const {
    return !numbers.empty() && !numbers[column].empty();
  }
  /// The cell as a file would spell it.
  std::string text(std::size_t column) const;
  std::vector<std::string> texts() const;
  bool blank() const;
};

/// How a table is laid out in its source.
struct TableLayout {
  char delimiter = ',';
  /// The line of the header, or of the first row if there is none; 0 unless it is delimited text or
  /// a worksheet.
  std::size_t first_line = 0;
  /// The rows of text above it.
  std::size_t titles = 0;
  /// The cells of that line, with an empty one in front if rows start with a name, as in R.
  std::vector<std::string> header{};
  bool has_row_names = false;
  /// One for each column, or none.
  std::vector<CellType> types{};
  /// Where the format's own custom puts the labels.
  std::optional<std::size_t> usual_label{};
  /// Columns that are left out, as their type is none of ours, or nothing asks for them.
  std::vector<std::string> unreadable{};
  /// Once the rows have been gone through: the line from which on it only sums them up, or 0.
  std::size_t totals_line = 0;
  /// The rows just below the header that belong to it, such as one of units.
  std::size_t further_headers = 0;
  /// Texts such as ? and NA that the source declares as values.
  std::vector<std::string> literal{};
  /// Whether nearly all cells are zeros, which Row::listed leaves out.
  bool sparse = false;
  /// Of a workbook: the worksheet that is read and, unless it was asked for, the others.
  std::optional<std::string> tab{};
  std::vector<std::string> other_tabs{};
};

using RowVisitor = std::function<void(const Row&)>;

/// A file or a data frame, as rows that can be gone through again.
class Source {
 public:
  virtual ~Source() = default;

  virtual const std::string& name() const = 0;
  virtual const TableLayout& layout() const = 0;
  /// Every row has one cell for each column. Blank rows after the last of the data are left out,
  /// unless they are asked for.
  virtual void for_each_row(const RowVisitor& visit, bool with_last_blanks) = 0;
  /// During for_each_row: about how much has been visited, from 0 to 1.
  virtual double fraction_read() const = 0;
};

using Sources = std::vector<std::unique_ptr<Source>>;

}  // namespace semisup
