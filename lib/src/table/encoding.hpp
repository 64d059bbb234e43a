#pragma once

#include <armadillo>
#include <semisup/dataset.hpp>

#include "table/typed_table.hpp"

namespace semisup {

/// Whether a column has so many gaps that they may tell something.
bool gaps_are_informative(std::size_t gaps, std::size_t rows);

/// Learns from these rows how to make features: the categories, the vocabularies, which gaps to
/// mark and how to balance the columns. Sets the schema's columns, dimensions and storage.
void learn_encoding(const TypedTable& table, const arma::uvec& rows, const Context& context,
                    Schema& schema);

}  // namespace semisup
