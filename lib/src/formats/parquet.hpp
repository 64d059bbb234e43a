#pragma once

#include <filesystem>
#include <semisup/dataset.hpp>

#include "formats/parquet_module.hpp"

namespace semisup {

/// Loads the module. Throws, saying how to get it for the sake of `file`, if this build has none.
const ParquetModule& parquet_module(const std::string& file);

/// Whether predictions written to this file are Parquet.
bool names_parquet(const std::filesystem::path& file);

/// The names of its columns that a model has no use for. None unless it is a plain Parquet file
/// with all of the model's columns, so that a message about a missing one can list the others.
std::vector<std::string> columns_beside(const Schema& model, const std::filesystem::path& file,
                                        const ReadOptions& options);

/// What a column to write holds. Names, such as classes and ids, must keep their spelling.
enum class Holding { text, names, measurements };

Holding holding_of(const Dataset& data, std::string_view column);

/// A column of texts: as integers or numbers, if all of `pattern` are such. An empty one is null.
ParquetColumn parquet_column(std::string name, const std::vector<std::string_view>& texts,
                             const std::vector<std::string_view>& pattern, Holding holding);

}  // namespace semisup
