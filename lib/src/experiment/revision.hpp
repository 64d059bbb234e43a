#pragma once

#include <semisup/experiment.hpp>

#include "experiment/results.hpp"

namespace semisup::experiment {

/// report_experiment(), up to the report.
Results revise_results(const std::filesystem::path& folder, const Revision& revision,
                       const Context& context);

}  // namespace semisup::experiment
