#pragma once

#include <filesystem>
#include <semisup/outputs.hpp>

namespace semisup {

/// Whether replacing the file loses nothing that a run cannot make again: it is absent or empty, or
/// it is semisup's output of this kind, and nobody has written into it.
bool is_replaceable(const std::filesystem::path& file, Output kind);

}  // namespace semisup
