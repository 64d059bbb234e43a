#include <semisup/forest.hpp>

#include "learners/definition.hpp"
#include "learners/supervised/trees.hpp"

namespace semisup {
namespace {

void describe_forest(ForestOptions& options, OptionTable& table) {
  table.add("trees", options.trees, at_least(1).at_most(100'000), "Number of trees");
  table.add("split-features", options.split_features, at_least(1),
            "Random features among which a split is chosen; auto is the root of their number");
  table.add("leaf-size", options.leaf_size, at_least(1),
            "Fewest rows in a leaf; auto is 1 for each 2,000 labels");
}

/// The first example of each example's unit.
arma::uvec unit_leaders(const TrainingSet& examples, const Units& units) {
  arma::uvec of_unit(units.count, arma::fill::value(examples.size()));
  for (std::size_t i = 0; const std::size_t unit : units.of_labeled) {
    of_unit[unit] = std::min(of_unit[unit], examples.of_labeled[i++]);
  }
  arma::uvec leaders(examples.size(), arma::fill::value(examples.size()));
  for (std::size_t i = 0; const std::size_t example : examples.of_labeled) {
    leaders[example] = std::min(leaders[example], of_unit[units.of_labeled[i++]]);
  }
  return leaders;
}

Fit fit_with_out_of_bag(ForestOptions& options, const Problem& problem, const TrainingSet& examples,
                        const Context& context) {
  GrownForest forest = grow_forest(examples, options, context);
  Fit fit{.held_out = forest.out_of_bag.cols(examples.of_labeled),
          .model = std::make_shared<ForestModel>(problem.features.dimensions(), examples.features,
                                                 std::move(forest.trees))};
  fit.probabilities = fit.model->predict(problem.features, context);
  fit.summary.stop_reason = "grew every tree";
  return fit;
}

Fit fit_forest(ForestOptions& options, const Problem& problem, const Context& context) {
  Fit fit = fit_with_out_of_bag(options, problem, training_set_of(problem), context);
  fit.held_out.reset();  // they leave out single rows, whatever the groups and weights are
  return fit;
}

}  // namespace

Fit forest_out_of_bag(const Learner& forest, const Problem& problem, const Units& units,
                      const Context& context) {
  ForestOptions options = dynamic_cast<const Forest&>(forest).options();
  TrainingSet examples = training_set_of(problem);
  if (!units.single_rows()) examples.drawn_with = unit_leaders(examples, units);
  return fit_with_out_of_bag(options, problem, examples, context);
}

const Definition<ForestOptions>& definition(const ForestOptions& /*options*/) {
  static const Definition<ForestOptions> forest{
      .name = "forest",
      .help = "A random forest of decision trees, on the labeled rows",
      .describe = describe_forest,
      .fit = fit_forest};
  return forest;
}

template class Method<ForestOptions>;
template Entry entry<ForestOptions>();

}  // namespace semisup
