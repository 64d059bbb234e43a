#pragma once

#include <semisup/dataset.hpp>

#include "core/record.hpp"

namespace semisup {

/// All but the dimensions, which the model knows.
Record schema_record(const Schema& schema);
Schema load_schema(const Record& record);

/// Whether it is of one kind, and has all that this kind needs.
bool is_consistent(const Column& column);

}  // namespace semisup
