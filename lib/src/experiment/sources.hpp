#pragma once

#include <semisup/experiment.hpp>

// Where an experiment's files are, once its folder has moved.

namespace semisup::experiment {

/// Those of its rows, of its labels and of its graph.
std::vector<std::filesystem::path*> files_of(DataSource& source);

/// As read_experiment() says; `folder` holds the experiment file. What is not found stays as it is.
void find_data(Experiment& experiment, const std::filesystem::path& folder,
               std::vector<std::filesystem::path> places);

/// The experiment as a results folder holds it. This copies its splits files there, and its data if
/// it asks for that. Data that was in memory gets the name of a file, even if that is not written.
Experiment with_files_in(const std::filesystem::path& folder, Experiment experiment);

}  // namespace semisup::experiment
