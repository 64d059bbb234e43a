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
inline constexpr std::size_t max_model_depth = 64;

/// A gzip file may expand to the larger of this many bytes and this multiple of its size.
inline constexpr std::size_t free_expansion_bytes = 16'000'000;
inline constexpr std::size_t max_expansion_ratio = 300;

}  // namespace semisup
