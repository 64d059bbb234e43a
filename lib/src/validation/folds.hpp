#pragma once

#include <semisup/labels.hpp>
#include <vector>

#include "core/random.hpp"
#include "validation/units.hpp"

namespace semisup {

/// Some labeled rows, and the labels that are left without them.
struct Fold {
  /// Ascending.
  arma::uvec held_out;
  /// As many rows as the whole: the held-out rows stay, as unlabeled data.
  Labels training;
};

/// Deals each class's labeled rows to at most `count` ≥ 2 folds, none of them empty. A class's
/// only label is never held out, so every fold can be fitted; if all are such, there is no fold.
std::vector<Fold> label_folds(const Labels& labels, std::size_t count, Random& random);

/// The same with each unit kept in one fold. Every class keeps a label in each fold's training.
std::vector<Fold> label_folds(const Labels& labels, const Units& units, std::size_t count,
                              Random& random);

/// The folds of a problem's units, dealt by what the rows hold, so that a shuffled table has the
/// same ones.
std::vector<Fold> problem_folds(const Problem& problem, std::size_t count, std::uint64_t seed);

}  // namespace semisup
