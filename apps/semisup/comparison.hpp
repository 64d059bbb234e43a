#pragma once

#include <semisup/experiment.hpp>

#include "command.hpp"

// What compare, run and report share.

namespace semisup::cli {

/// Adds --out, --copy-data and --force.
void add_results_folder(CommandLine& command, std::filesystem::path& folder, bool& copy_data,
                        bool& force);

/// Adds --reference and --measure.
void add_judging(CommandLine& command, Revision& revision);
/// Adds --data.
void add_data_places(CommandLine& command, Revision& revision);

/// Reads the data, runs the fits with progress, and tells the outcome. Only a rerun needs no
/// folder.
void conduct(const CommandLine& command, Experiment experiment, const Revision& revision,
             const std::filesystem::path& folder);

/// The table goes to standard output, and the findings to standard error.
void tell(const CommandLine& command, const Comparison& comparison,
          const std::filesystem::path& folder);

}  // namespace semisup::cli
