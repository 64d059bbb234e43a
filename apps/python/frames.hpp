#pragma once

#include "binding.hpp"

namespace semisup::python {

/// Adds data frames, schemas and the reading of labels to the module.
void bind_frames(py::module_& core);

}  // namespace semisup::python
