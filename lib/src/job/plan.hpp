#pragma once

#include <filesystem>
#include <memory>
#include <semisup/job.hpp>
#include <vector>

#include "stream/stored_rows.hpp"

namespace semisup {

/// What a job asks of its rows, apart from their size.
struct Demands {
  /// They must all be in memory at once, as for a graph.
  bool whole = false;
  /// Null if nothing is fitted, or if the fit needs more than its options say.
  const PipelineOptions* fit = nullptr;
  /// Null unless they are new rows for a model.
  const Schema* model = nullptr;
};

/// How a job's rows pass through memory.
struct Plan {
  Road road = Road::memory;
  /// Null on the road through memory.
  std::unique_ptr<StoredRows> stored{};
  /// In bytes: what the rows may use, and what one takes once it is encoded. Both are 0 if the size
  /// is not known before they are read.
  double memory = 0;
  double row_bytes = 0;
  /// On the road through memory: what planning had to read whole, until read_all() takes it.
  std::unique_ptr<StoredRows> held{};

  /// The rows on the road through memory. `model` is as in Demands.
  Dataset read_all(const std::vector<std::filesystem::path>& files, const Schema* model,
                   const ReadOptions& options, const Context& context);

  /// How many rows a fit has room for.
  double capacity(std::size_t classes) const;
  /// How many rows make a block.
  std::size_t rows_at_once(std::size_t classes) const;
};

Plan make_plan(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
               const Demands& demands, const Host& host, const Context& context);

inline const Team& team_of(const Host& host) {
  static const Team alone;
  return host.team != nullptr ? *host.team : alone;
}

}  // namespace semisup
