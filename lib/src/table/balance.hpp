#pragma once

#include <semisup/dataset.hpp>

#include "table/typed_table.hpp"

namespace semisup {

/// Scales each text and list so that, among these rows, it sways the similarity of two rows as much
/// as all numbers and categories together do. The schema is otherwise complete.
void balance_columns(const TypedTable& table, const arma::uvec& rows, const Context& context,
                     Schema& schema);

}  // namespace semisup
