#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "bytes/input_file.hpp"

namespace semisup {

/// A line of a file or a row of a data frame, for messages.
struct Place {
  std::string_view file;
  std::size_t line = 0;
  std::string_view unit = "line";

  std::string text() const { return fmt::format("{}, {} {}", file, unit, line); }
};

/// The lines of a UTF-8 file from its start, without a byte-order mark. LF, CRLF and CR end a line.
class LineReader {
 public:
  explicit LineReader(InputFile& file);

  /// Valid until the next call; nothing at the end of the file.
  std::optional<std::string_view> next();

  /// Of the last line returned.
  Place place() const { return {file_->name(), line_}; }

 private:
  /// Drops the lines already returned and reads more. False at the end of the file.
  bool refill();
  std::size_t find_line_end();

  InputFile* file_;
  std::string buffer_;
  std::size_t begin_ = 0;
  /// The buffer has no LF, and no CR, from begin_ up to these.
  std::size_t feed_ = 0;
  std::size_t return_ = 0;
  std::size_t line_ = 0;
};

}  // namespace semisup
