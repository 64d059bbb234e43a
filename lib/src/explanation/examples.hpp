#pragma once

#include <semisup/explanation.hpp>

#include "core/record.hpp"

namespace semisup {

/// For each row, the nearest examples of the class in `answers`, such as: like row 12 (Gentoo) and
/// row 40 (Gentoo). If one of another class is nearer, that is named too.
std::vector<std::string> likenesses(const Model& model, const Dataset& data,
                                    const arma::uvec& answers, const Examples& examples,
                                    const Context& context);

/// Throws DataError unless they are of the model's features and classes.
void check_examples(const Examples& examples, const Model& model);

Record examples_record(const Examples& examples);
Examples load_examples(const Record& record, const Model& model);

}  // namespace semisup
