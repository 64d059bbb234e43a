#pragma once

#include <filesystem>
#include <semisup/dataset.hpp>

#include "formats/parquet_module.hpp"

namespace semisup {

/// Loads the module. Throws, saying how to get it for the sake of `file`, if this build has none.
const ParquetModule& parquet_module(const std::string& file);

/// Whether predictions written to this file are Parquet.
bool names_parquet(const std::filesystem::path& file);

/// What a column to write holds. Names, such as classes and ids, must keep their spelling.
enum class Holding { text, names, measurements };

Holding holding_of(const Dataset& data, std::string_view column);

/// A column of texts: as integers or numbers, if all of `pattern` are such. An empty one is null.
ParquetColumn parquet_column(std::string name, const std::vector<std::string_view>& texts,
                             const std::vector<std::string_view>& pattern, Holding holding);

}  // namespace semisup
