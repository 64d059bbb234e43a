#pragma once

#include <semisup/forest.hpp>

#include "learners/supervised/training_set.hpp"
#include "model/forest_model.hpp"
#include "validation/units.hpp"

namespace semisup {

struct GrownForest {
  /// Their features are places in TrainingSet::features.
  std::vector<Tree> trees;
  /// For each of those features, how much its splits lower the impurity.
  arma::vec importance;
  /// classes × examples: the mean of the trees that did not draw one of the example's rows.
  /// Uniform where every tree drew it.
  arma::mat out_of_bag;
};

/// Fills in the options that are unset.
GrownForest grow_forest(const TrainingSet& examples, ForestOptions& options,
                        const Context& context);

/// The fit of a Forest, with its out-of-bag answers for all labeled rows as Fit::held_out. Each
/// comes from the trees that drew no row of its unit.
Fit forest_out_of_bag(const Learner& forest, const Problem& problem, const Units& units,
                      const Context& context);

}  // namespace semisup
