#pragma once

#include "experiment/plan.hpp"

// What an experiment takes from earlier results.

namespace semisup::experiment {

/// Adds the methods and data sets that only the stored experiment has. With Experiment::force,
/// those are only the methods that cannot be fitted again.
Experiment extended(Experiment experiment, const Experiment& stored);

/// How methods are recognized: one that is to be resumed must have the same settings.
enum class Recognize { by_spec, by_name };

struct Shared {
  /// The stored runs that are also the plan's, with its places, and in its order.
  std::vector<Run> runs;
  /// Why some are not, in words that follow "results"; empty if all are.
  std::string cause;
};

Shared shared_runs(const Results& stored, const Plan& plan, Recognize recognize);

/// Keeps in the manifest what the stored runs rest on: the settings that they have pictures of, and
/// what made the scores of the methods that cannot be fitted here.
void keep_records(Plan& plan, const Manifest& stored);

/// Whether both failed, or have the same measures but for rounding.
bool same_scores(const Run& stored, const Run& fresh);

/// A rerun's verdict on the runs that it shares with the original.
RerunCheck check_rerun(const Results& original, const Shared& claimed, const Plan& plan,
                       const std::vector<Run>& fresh);

}  // namespace semisup::experiment
