#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

/// What the start of a .npy or an IDX file says about the array that follows.
struct ArrayHeader {
  /// NumPy's letter: f, i, u or b for numbers, and U or S for text.
  char kind = 'f';
  std::size_t item_bytes = 8;
  std::endian order = std::endian::little;
  /// The first index varies fastest, so a row's values are not side by side.
  bool fortran_order = false;
  /// At least one axis. The first counts the rows; the others make up a row.
  std::vector<std::size_t> shape{};
  /// Where the values start in the file.
  std::size_t offset = 0;

  std::size_t rows() const { return shape[0]; }
  std::size_t dimensions() const;
  std::size_t data_bytes() const { return rows() * dimensions() * item_bytes; }
  bool is_text() const { return kind == 'U' || kind == 'S'; }
};

inline constexpr std::string_view npy_magic = "\x93NUMPY";
/// No header is longer.
inline constexpr std::size_t max_array_header_bytes = 65'536;

/// Reads the header of .npy (versions 1 to 3) or IDX from the file's first bytes. Throws DataError
/// if it is malformed, if the shape is past the limits, or if the array needs more than
/// `file_bytes`. `file` is for messages.
ArrayHeader parse_array_header(std::string_view start, std::size_t file_bytes,
                               const std::string& file);

/// Converts values.size() numbers, which need not be aligned.
void decode_numbers(const ArrayHeader& header, const char* bytes, std::span<double> values);

/// One item of an array of text, as UTF-8.
std::string decode_text(const ArrayHeader& header, const char* bytes);

}  // namespace semisup
