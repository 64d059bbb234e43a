#pragma once

#include <filesystem>

namespace semisup {

/// A tab if the name ends in .tsv or .tab, before any .gz; otherwise a comma.
char delimiter_for(const std::filesystem::path& file);

}  // namespace semisup
