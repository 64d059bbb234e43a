#include "comparison.hpp"

namespace semisup::cli {

void run_command(const Arguments& arguments) {
  std::filesystem::path folder;
  Revision revision;
  bool copy_data = false;
  CommandLine command(
      "run EXPERIMENT.json|RESULTS [--out DIR]",
      "Runs the comparison that an experiment file describes. Given a results folder, "
      "it makes the fits again and tells whether the numbers match; then --out may be left out.");
  add_results_folder(command, folder, copy_data, revision.force);
  add_data_places(command, revision);
  add_judging(command, revision);
  const std::filesystem::path file = command.parse(arguments, 1, 1).front();
  Experiment experiment = read_experiment(file, revision.data);
  if (command.has("seed")) experiment.seed = command.context().seed;
  experiment.copy_data = copy_data;
  experiment.force = revision.force;
  conduct(command, std::move(experiment), revision, folder);
}

}  // namespace semisup::cli
