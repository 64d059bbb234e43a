#pragma once

#include <filesystem>
#include <semisup/outputs.hpp>

namespace semisup {

// A CSV file has no place to say who wrote it, and many file systems have no extended attributes.
// So the last six digits of a file's time of change, which count less than a millisecond, are set
// to a hash of its kind, its size and the rest of that time. Any edit sets them anew.

/// Does nothing where the file system refuses.
void stamp(int descriptor, Output kind);
/// Whether the file is as semisup left it.
bool has_stamp(const std::filesystem::path& file, Output kind);

}  // namespace semisup
