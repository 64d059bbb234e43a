#pragma once

#include <semisup/experiment.hpp>

#include "experiment/results.hpp"

namespace semisup::experiment {

struct Outcome {
  Results results;
  /// How many runs the folder held already.
  std::size_t resumed = 0;
  /// Of a rerun, and only on the team's first member.
  std::optional<Results> original{};
  std::optional<RerunCheck> rerun{};
};

/// run_experiment(), up to the report.
Outcome run_all(const Experiment& experiment, const std::filesystem::path& folder,
                const Context& context, const Team& team);

/// Does a step on every member, and gives each member all their results in order of rank. If the
/// step fails anywhere, every member throws, so that none is left waiting.
std::vector<std::string> together(const Team& team, const std::function<std::string()>& step);

}  // namespace semisup::experiment
