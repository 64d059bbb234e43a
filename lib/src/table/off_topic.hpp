#pragma once

#include <semisup/dataset.hpp>

#include "table/typed_table.hpp"

// Texts of another topic or kind. The features cannot show them, since they lack unknown words.

namespace semisup {

/// Column::usual, from the texts of `rows`, of which `counts` hold each term of `bags`. A term is
/// known from `least_count` on, and each text is measured as if it had not been among them. All
/// `text_columns` of a table share one rate of false alarms.
std::optional<UsualTexts> usual_texts(const TermBags& bags, const arma::uvec& rows,
                                      const std::vector<std::size_t>& counts,
                                      std::size_t least_count, std::size_t text_columns);

/// Dataset::off_topic.
arma::uvec off_topic_rows(const TypedTable& table, const Schema& schema);

/// Of a term that `count` of so many `rows` hold.
double inverse_document_frequency(std::size_t count, std::size_t rows);

}  // namespace semisup
