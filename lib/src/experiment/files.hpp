#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace semisup::experiment {

inline constexpr const char* experiment_file = "experiment.json";
inline constexpr const char* manifest_file = "results.json";

/// A whole file. Throws DataError if it cannot be read, or is longer than `limit`.
std::string read_text(const std::filesystem::path& file, std::size_t limit);

bool is_there(const std::filesystem::path& path);

/// With its parents, unless it exists. Throws DataError.
void make_folder(const std::filesystem::path& folder);

/// Lowercase ASCII letters, digits and hyphens, for the name of a file or an anchor.
std::string slug(std::string_view name);

/// The start of the names of the files about the data set at this place in the list.
std::string study_name(std::size_t place, std::string_view data);

}  // namespace semisup::experiment
