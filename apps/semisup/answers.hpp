#pragma once

#include <filesystem>
#include <semisup/large_data.hpp>
#include <semisup/shards.hpp>

#include "command.hpp"

namespace semisup::cli {

/// The flags with which `label` and `predict` shape their predictions.
struct AnswerFlags {
  std::filesystem::path out = "-";
  double min_confidence = 0;
  bool wanted = true;
  bool explain = false;

  void add_to(CommandLine& command, ReadOptions& reading);
  /// For --no-predictions. Throws if another flag shapes them.
  void turn_off(const ReadOptions& reading);
  /// Writes the model's answers for the shards as they come, and tells how many there were.
  void stream(const CommandLine& command, const Shards& shards, const Model& model) const;
  /// The same for the blocks that `answer` hands over.
  void stream(const CommandLine& command,
              const std::function<void(const LargeData::Take&)>& answer) const;
};

/// Throws if --append was asked of data that has no columns to repeat.
void check_append(const ReadOptions& reading, const Dataset& data);

}  // namespace semisup::cli
