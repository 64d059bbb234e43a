#pragma once

#include <semisup/dataset.hpp>

#include "binding.hpp"

namespace semisup::python {

/// Dataset::table, which Python only hands back.
struct Table {
  std::shared_ptr<const TypedTable> columns;
};

/// Schemas, data frames and files.
void bind_frames(py::module_& core);

}  // namespace semisup::python
