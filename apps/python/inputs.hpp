#pragma once

#include <semisup/dataset.hpp>
#include <semisup/learner.hpp>

#include "binding.hpp"

// The package's own objects as the library's. Dense features are views, so the object must outlive
// the result.

namespace semisup::python {

/// None, an array or a CSR matrix.
Features to_features(const py::object& rows);
/// Of a Problem of _problem.py.
Labels to_labels(const py::object& problem);
Dataset to_dataset(const py::object& problem);
/// A Training of _classifier.py; an empty fit for None.
Fit to_fit(const py::object& training);

}  // namespace semisup::python
