#pragma once

#include <filesystem>
#include <semisup/advice.hpp>

namespace semisup {

/// In a few words. `fit` is as for suggest().
std::string why_suggested(const Suggestion& suggestion, const Fit& fit);

/// Whether the file is a sheet, as far as it can be read.
bool is_sheet(const std::filesystem::path& file);
/// Also true of a pipe, which cannot be read twice.
bool may_be_sheet(const std::filesystem::path& file);

}  // namespace semisup
