#pragma once

#include <optional>
#include <semisup/dataset.hpp>

#include "table/table.hpp"

namespace semisup {

/// Unset if there is none, and label files give the labels or there need not be any.
std::optional<std::size_t> find_label_column(const Table& table, const ReadOptions& options,
                                             Remarks& notes);

/// For a message: which columns the table has, and which option may help if they look wrong.
std::string header_hint(const Table& table);

}  // namespace semisup
