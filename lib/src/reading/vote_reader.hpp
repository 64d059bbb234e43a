#pragma once

#include <semisup/dataset.hpp>

#include "table/table.hpp"

namespace semisup {

/// The sources in these columns. Those named p_<class> are together one.
std::vector<VoteSource> vote_sources(const Table& table, const std::vector<std::size_t>& columns);

/// Reads the votes of Schema::sources on the data's rows. They may add classes, and the labels are
/// then numbered anew. Throws if a column holds no votes, or names other classes than the rest.
void read_votes(Table& table, const ReadOptions& options, Dataset& data);

/// The same for a model's new rows, which may lack any source, and whose votes add no class.
void read_new_votes(Table& table, const Schema& model, const ReadOptions& options, Dataset& data);

}  // namespace semisup
