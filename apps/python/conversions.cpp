#include "conversions.hpp"

namespace semisup::python {

py::object to_python(const arma::mat& matrix) {
  return Array<double>({matrix.n_cols, matrix.n_rows}, matrix.memptr());
}

py::object to_python(const arma::sp_mat& matrix) {
  matrix.sync();
  const py::tuple parts = py::make_tuple(arma::vec(matrix.values, matrix.n_nonzero),
                                         arma::uvec(matrix.row_indices, matrix.n_nonzero),
                                         arma::uvec(matrix.col_ptrs, matrix.n_cols + 1));
  return py::module_::import("scipy.sparse")
      .attr("csr_array")(parts, py::make_tuple(matrix.n_cols, matrix.n_rows));
}

void from_python(const py::object& csr, arma::sp_mat& matrix) {
  const auto [rows, columns] = csr.attr("shape").cast<std::pair<arma::uword, arma::uword>>();
  matrix =
      arma::sp_mat(csr.attr("indices").cast<arma::uvec>(), csr.attr("indptr").cast<arma::uvec>(),
                   csr.attr("data").cast<arma::vec>(), columns, rows);
}

py::object to_python(const Features& features) {
  if (features.dimensions() == 0) return py::none();
  return features.is_sparse() ? to_python(features.sparse()) : to_python(features.dense());
}

void from_python(const py::object& rows, Features& features) {
  if (rows.is_none()) return;
  if (!py::isinstance<py::array>(rows)) {
    features = rows.cast<arma::sp_mat>();
    return;
  }
  const py::array array(rows);
  const auto holds = [&](const char* type) {
    return (array.flags() & py::array::c_style) != 0 && array.dtype().equal(py::dtype(type));
  };
  const void* values = array.data();
  const std::size_t count = array.shape(0);
  const std::size_t width = array.shape(1);
  if (holds("f8")) {
    features = Features::view(static_cast<const double*>(values), count, width);
  } else if (holds("f4")) {
    features = Features::view_floats(static_cast<const float*>(values), count, width);
  } else if (holds("f2")) {
    features = Features::view_halves(static_cast<const std::uint16_t*>(values), count, width);
  } else {
    throw py::type_error("expected floats in C order");
  }
}

py::object to_python(const Labels& labels) {
  arma::ivec codes(labels.rows(), arma::fill::value(-1));
  for (const std::size_t row : labels.labeled_rows()) codes[row] = *labels[row];
  return py::make_tuple(to_python(codes), labels.classes());
}

void from_python(const py::object& pair, Labels& labels) {
  const auto [codes, classes] = pair.cast<std::pair<Array<arma::sword>, std::size_t>>();
  std::vector<Label> each;
  for (const arma::sword code : to_vector(codes))
    each.push_back(code < 0 ? unlabeled : Label(code));
  labels = Labels(std::move(each), classes);
}

}  // namespace semisup::python
