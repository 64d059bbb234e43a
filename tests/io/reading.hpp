#pragma once

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <semisup/dataset.hpp>

#include "io/scratch.hpp"
#include "support/checks.hpp"

namespace semisup::testing {

using Names = std::vector<std::string>;

inline Dataset read_text(std::string_view text, const ReadOptions& options = {},
                         std::string_view name = "data.csv") {
  return read_dataset(Scratch().put(name, text), options);
}

inline auto refused(std::string_view text, std::string_view words, const ReadOptions& options = {},
                    std::string_view name = "data.csv") {
  return fails_with([&] { read_text(text, options, name); }, words);
}

/// New rows for a model of that data.
inline Dataset read_for(const Dataset& fitted, std::string_view text,
                        const ReadOptions& options = {}) {
  return read_new_rows({Scratch().put("new.csv", text)}, fitted.schema, options);
}

/// The features with one row for each of the file's, and -99 for a missing value.
inline arma::mat rows_of(const Dataset& data) {
  const Features& features = data.problem.features;
  arma::mat values = features.is_sparse() ? arma::mat(features.sparse()) : features.dense();
  return values.replace(arma::datum::nan, -99).t();
}

/// Each row's class name, or "?".
inline Names labels_of(const Dataset& data) {
  Names names;
  for (std::size_t row = 0; row < data.problem.labels.rows(); ++row) {
    const Label label = data.problem.labels[row];
    names.push_back(label ? data.schema.classes[*label] : "?");
  }
  return names;
}

inline Names columns_of(const Dataset& data) {
  Names names;
  for (const Column& column : data.schema.columns) names.push_back(column.name);
  return names;
}

inline bool mentions(const Remarks& remarks, std::string_view words) {
  return std::ranges::any_of(
      remarks, [&](const std::string& remark) { return remark.find(words) != std::string::npos; });
}

/// 100 rows of a real feature x, and of a column whose cells the function gives.
inline std::string table_with(std::string_view name, const std::function<std::string(int)>& cell) {
  std::string text = fmt::format("{},x,label\n", name);
  for (int row = 0; row < 100; ++row) {
    text += fmt::format("{},{},{}\n", cell(row), row * 0.37, row % 2 == 0 ? "A" : "B");
  }
  return text;
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

inline std::string gzipped(std::string_view bytes) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("packed").c_str(), "w");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return scratch.text("packed");
}

/// A .npy file of version 1, or of a later one with its wider length field.
inline std::string npy_file(std::string_view type, std::string_view shape, std::string_view values,
                            bool fortran = false, char version = 1) {
  const std::string header = "{'descr': '" + std::string(type) +
                             "', 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': " + std::string(shape) + ", }  \n";
  std::string start = std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size());
  return start.append(version == 1 ? 1 : 3, '\0') + header + std::string(values);
}

}  // namespace semisup::testing
