#pragma once

#include <filesystem>
#include <semisup/advice.hpp>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <vector>

namespace semisup {

/// Writes rows to label as a CSV table to fill in, which ReadOptions::label_files reads back.
/// `audit` is from draw_audit(), and `fit` may be empty, as for suggest(). A table must have been
/// read with ReadOptions::keep_cells. `force` is as for check_output().
SEMISUP_API void write_sheet(const std::filesystem::path& file, const Dataset& data, const Fit& fit,
                             const std::vector<Suggestion>& suggestions,
                             const arma::uvec& audit = {}, bool force = false);

}  // namespace semisup
