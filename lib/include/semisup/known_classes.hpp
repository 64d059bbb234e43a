#pragma once

#include <map>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <string>

// What the user knows of the classes besides the labels, by the classes' names.

namespace semisup {

/// Adds a last class for the rows that are of no other class, and sets Problem::rest. If rows
/// are labeled with that name, their class becomes the last.
SEMISUP_API void add_rest_class(Dataset& data, const std::string& name);

/// Sets Problem::shares. Classes that are not named divide the remainder as their labels suggest.
/// Throws DataError for an unknown class, or if the shares cannot sum to 1.
SEMISUP_API void set_shares(Dataset& data, const std::map<std::string, double>& shares);

}  // namespace semisup
