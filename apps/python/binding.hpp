#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <armadillo>
#include <semisup/labels.hpp>

#include "calls.hpp"

namespace semisup::python {

namespace py = pybind11;

using Texts = std::vector<std::string>;
template <class Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;

template <class Number>
arma::Col<Number> to_vector(const py::object& values) {
  const Array<Number> array(values);
  return {array.data(), static_cast<arma::uword>(array.size())};
}

template <class Number>
Array<Number> to_array(const arma::Col<Number>& values) {
  return Array<Number>(static_cast<py::ssize_t>(values.n_elem), values.memptr());
}

/// −1 for no label.
inline Array<py::ssize_t> to_codes(const Labels& labels) {
  Array<py::ssize_t> codes(static_cast<py::ssize_t>(labels.rows()));
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    codes.mutable_data()[row] = labels[row] ? static_cast<py::ssize_t>(*labels[row]) : -1;
  }
  return codes;
}

/// Pickle's protocols 0 and 1 abort on a pybind11 class unless it has this as its __reduce__.
inline py::tuple reduce(const py::object& self) {
  return py::make_tuple(py::module_::import("copyreg").attr("__newobj__"),
                        py::make_tuple(py::type::of(self)), self.attr("__getstate__")());
}

}  // namespace semisup::python
