#pragma once

#include <semisup/dataset.hpp>
#include <string>
#include <vector>

#include "table/typed_table.hpp"

namespace semisup {

/// The features of a table whose columns are the schema's. Warns of values that it does not know.
Features encode(const TypedTable& table, const Schema& schema, const Context& context,
                Remarks& warnings);

/// Dataset::blank, of a table and of an array.
arma::uvec blank_rows(const TypedTable& table, const Schema& schema);
arma::uvec blank_rows(const Features& features);

/// Whether each column's numbers are its features, as they are.
bool needs_no_encoding(const Schema& schema);

}  // namespace semisup
