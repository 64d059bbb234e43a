#pragma once

#include <filesystem>

namespace semisup {

/// A tab if the name ends in .tsv or .tab, before any .gz; otherwise a comma.
char delimiter_for(const std::filesystem::path& file);

/// Throws if the format of that name cannot hold so many rows.
void check_rows_fit(const std::filesystem::path& file, std::size_t rows);

}  // namespace semisup
