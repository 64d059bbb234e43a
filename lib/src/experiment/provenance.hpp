#pragma once

#include <semisup/dataset.hpp>

#include "experiment/results.hpp"

namespace semisup::experiment {

/// What this process computes with.
Environment this_environment();

/// One for each class; its number if the schema has none.
std::vector<std::string> class_names(const Dataset& data);

/// Each row's; the number of classes if it has none.
arma::uvec class_numbers(const Labels& labels);

/// Of the features, the labels and the graph, in hexadecimal.
std::string data_hash(const Problem& problem);

std::uint64_t rows_hash(const arma::uvec& rows, std::uint64_t seed);

}  // namespace semisup::experiment
