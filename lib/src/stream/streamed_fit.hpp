#pragma once

#include <semisup/pipeline.hpp>

#include "stream/array_rows.hpp"
#include "stream/stored_rows.hpp"

namespace semisup {

/// Whether the pipeline needs only sums over the rows, and a sample of them.
bool can_stream(const PipelineOptions& options, std::size_t dimensions);

/// What the pipeline would give in memory before it is finished, with probabilities for the
/// `sample` alone. Each member of the team sums over its own share of the rows, and all get the
/// same fit.
Fit fit_in_files(PipelineOptions options, const ArrayRows& files, const GivenLabels& labels,
                 const Problem& sample, const Team& team, const Context& context);

}  // namespace semisup
