#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "table/source.hpp"

namespace semisup {

/// Splits delimited text into rows as RFC 4180 says. A quote in the middle of a cell is text.
class RowReader {
 public:
  /// Lines that start with one of `comment_marks` are skipped.
  RowReader(InputFile& file, char delimiter, std::size_t first_line = 1,
            std::string_view comment_marks = {});

  /// Valid until the next call; null at the end of the file.
  Row* next();

 private:
  /// For lines without quotes.
  void split_plain(std::string_view line);
  void split_any(std::string_view line);
  /// Appends the text up to the closing quote, and returns the rest of the line that holds it.
  std::string_view take_quoted(std::string_view rest);
  /// Where the next cell's text begins.
  std::string_view skip_padding(std::string_view rest) const;
  void check_size(std::size_t cell, std::size_t bytes) const;
  /// Two stray quotes make one cell of all the rows between them.
  void refuse_swallowed_rows() const;

  LineReader lines_;
  char delimiter_;
  std::string_view comment_marks_;
  Row row_;
  /// Whether a real cell has had several lines, which shows that the file's writer quotes well.
  bool spans_lines_ = false;
  /// The cells of a row that is not plain, end to end.
  std::string unquoted_;
  std::vector<std::size_t> ends_;
};

}  // namespace semisup
