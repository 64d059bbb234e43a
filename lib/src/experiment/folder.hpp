#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "experiment/plan.hpp"

namespace semisup::experiment {

/// Runs from the lines of runs.jsonl, in the order of their jobs and each job once.
std::vector<Run> parse_runs(std::string_view lines, const Manifest& manifest);

Results read_results(const std::filesystem::path& folder);

/// A results folder that is being filled, by this object alone.
class ResultsFolder {
 public:
  /// Creates the folder, or reads what it holds, and changes nothing in it. Throws DataError if it
  /// is in use, or has files of the same names that are not results.
  explicit ResultsFolder(std::filesystem::path folder);

  /// Unset in a new folder.
  const std::optional<Results>& stored() const { return stored_; }

  /// Makes it the plan's folder, with these runs.
  void start(const Plan& plan, const std::vector<Run>& runs);

  /// Stores the manifest's measure and reference, and nothing else.
  void revise(const Manifest& manifest);

  /// Once it returns, the lines outlive this process.
  void append(std::string_view lines);

  /// Replaces all runs by these, so that the file is in order.
  void rewrite(const std::vector<Run>& runs);

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void lock();

  std::filesystem::path folder_;
  std::optional<Results> stored_;
  Manifest manifest_;
  File lock_{nullptr, std::fclose};
  File journal_{nullptr, std::fclose};
};

}  // namespace semisup::experiment
