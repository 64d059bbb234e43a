#pragma once

#include <filesystem>

namespace semisup {

/// Gives a finished draft its name, now or when this thread's OutputGroup commits. Unless it
/// throws, the draft is no longer the caller's to remove.
void put_in_place(const std::filesystem::path& draft, const std::filesystem::path& target);

}  // namespace semisup
