#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <armadillo>
#include <semisup/features.hpp>
#include <semisup/labels.hpp>

// The library's numbers as NumPy's and SciPy's, and back. A row-major array and a column-major
// matrix with the same bytes are each other's transpose, so NumPy's rows are the library's columns.

namespace semisup::python {

namespace py = pybind11;

using Texts = std::vector<std::string>;
using Paths = std::vector<std::filesystem::path>;
template <class Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;

template <class Number>
std::vector<Number> to_vector(const Array<Number>& values) {
  return {values.data(), values.data() + values.size()};
}

template <class Number>
py::object to_python(const arma::Col<Number>& values) {
  return Array<Number>(static_cast<py::ssize_t>(values.n_elem), values.memptr());
}
template <class Number>
void from_python(const py::object& values, arma::Col<Number>& result) {
  const Array<Number> array(values);
  result = arma::Col<Number>(array.data(), array.size());
}

py::object to_python(const arma::mat& matrix);

/// A CSR matrix.
py::object to_python(const arma::sp_mat& matrix);
void from_python(const py::object& csr, arma::sp_mat& matrix);

/// None, a CSR matrix, or an array. That is read in place, so it must outlive the features.
py::object to_python(const Features& features);
void from_python(const py::object& rows, Features& features);

/// Each row's class number or −1, and the number of classes.
py::object to_python(const Labels& labels);
void from_python(const py::object& pair, Labels& labels);

template <class Value, class... Kinds>
constexpr bool is_among = (std::is_same_v<Value, Kinds> || ...);
template <class Value>
constexpr bool is_converted =
    is_among<Value, arma::vec, arma::uvec, arma::mat, arma::sp_mat, Features, Labels>;

}  // namespace semisup::python

template <class Value>
struct pybind11::detail::type_caster<Value,
                                     std::enable_if_t<semisup::python::is_converted<Value>>> {
  PYBIND11_TYPE_CASTER(Value, const_name("object"));

  bool load(handle source, bool /*convert*/) {
    semisup::python::from_python(reinterpret_borrow<object>(source), value);
    return true;
  }
  static handle cast(const Value& source, return_value_policy /*policy*/, handle /*parent*/) {
    return semisup::python::to_python(source).release();
  }
};
