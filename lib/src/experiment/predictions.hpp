#pragma once

#include "experiment/plan.hpp"

namespace semisup::experiment {

/// Reads another program's answers on the plan's splits, to give them out again. Throws
/// DataError unless the file has exactly one line for each scored row of each split; lines for rows
/// that are not scored are passed over.
Answerer read_predictions(const std::filesystem::path& file, const Plan& plan,
                          const Context& context);

}  // namespace semisup::experiment
