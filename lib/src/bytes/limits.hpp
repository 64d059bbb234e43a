#pragma once

#include <cstddef>

// docs/formats.md states each of these.

namespace semisup {

inline constexpr std::size_t max_file_rows = 2'000'000'000;
inline constexpr std::size_t max_table_columns = 1'000'000;
/// Of an array, of LIBSVM text, and of a table once its categories are encoded.
inline constexpr std::size_t max_file_features = 50'000'000;
inline constexpr std::size_t max_cell_bytes = 1'000'000;
inline constexpr std::size_t max_line_bytes = 64'000'000;
/// Of a model's records, JSON objects and XML elements.
inline constexpr std::size_t max_nesting = 64;
inline constexpr std::size_t max_key_bytes = 1000;
/// Of the parts that are read, where a shared string counts each time that it is used.
inline constexpr std::size_t max_workbook_bytes = 4'000'000'000;

/// A format that leaves out empty cells may have the larger of this many, and this many for each
/// cell that is filled.
inline constexpr std::size_t free_gaps = 20'000'000;
inline constexpr std::size_t max_gaps_per_cell = 1000;

/// A gzip file may expand to the larger of this many bytes and this multiple of its size.
inline constexpr std::size_t free_expansion_bytes = 16'000'000;
inline constexpr std::size_t max_expansion_ratio = 300;

}  // namespace semisup
