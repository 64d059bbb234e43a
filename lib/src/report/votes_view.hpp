#pragma once

#include <semisup/dataset.hpp>
#include <semisup/summary.hpp>

#include "report/table.hpp"

namespace semisup::report {

/// How good the sources of votes are, in a sentence or two; empty if there are none.
std::string sources_finding(const Assessment& assessment, const Schema& schema);

/// Those that vote most, up to so many.
Table sources_table(const Assessment& assessment, const Schema& schema, std::size_t most);

}  // namespace semisup::report
