#pragma once

#include <filesystem>

#include "formats/parquet_module.hpp"

namespace semisup {

/// Loads the module. Throws, saying how to get it for the sake of `file`, if this build has none.
const ParquetModule& parquet_module(const std::string& file);

/// Whether predictions written to this file are Parquet.
bool names_parquet(const std::filesystem::path& file);

/// A column of texts: as integers or numbers, if all of `pattern` are such. An empty one is null.
ParquetColumn parquet_column(std::string name, const std::vector<std::string_view>& texts,
                             const std::vector<std::string_view>& pattern);

}  // namespace semisup
