#pragma once

#include <filesystem>
#include <semisup/dataset.hpp>

// Data that was never in a file, kept so that an experiment on it can be run again.

namespace semisup::experiment {

inline constexpr const char* snapshot_extension = ".dataset";

/// All that an experiment uses of the data, to the bit. The rows' ids are left out.
void write_snapshot(const std::filesystem::path& file, const Dataset& data);
Dataset read_snapshot(const std::filesystem::path& file);

}  // namespace semisup::experiment
