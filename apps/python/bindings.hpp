#pragma once

#include "calls.hpp"
#include "conversions.hpp"

// The parts of semisup._core. semisup/_core.pyi gives their Python types.

namespace semisup::python {

/// Files, frames and labels, and the Dataset that they become.
void bind_data(py::module_& core);
/// Models, and the jobs that fit and apply them.
void bind_jobs(py::module_& core);
/// Experiments, and what they found.
void bind_comparison(py::module_& core);
/// The parameters of a Gaussian model.
void bind_gaussians(py::module_& core);

}  // namespace semisup::python
