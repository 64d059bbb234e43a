#pragma once

#include <filesystem>
#include <semisup/summary_file.hpp>

#include "command.hpp"

namespace semisup::cli {

/// The flags with which `label` asks for a round of labels.
struct RoundFlags {
  std::size_t suggest = 0;
  std::size_t audit = 0;
  std::filesystem::path sheet{};

  void add_to(CommandLine& command);
  bool wanted() const { return suggest > 0 || audit > 0; }
  /// Before any work: refuses flags that do not go together, and to write over labels.
  void check() const;
  /// Picks the rows, and tells or writes them. `fit` may be empty.
  void pick(const CommandLine& command, const Dataset& data, const Fit& fit,
            SummaryExtras& extras) const;
};

}  // namespace semisup::cli
