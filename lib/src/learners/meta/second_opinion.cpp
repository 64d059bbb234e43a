#include "learners/meta/second_opinion.hpp"

#include <algorithm>
#include <semisup/method.hpp>

#include "core/progress.hpp"
#include "data/pca.hpp"
#include "data/scaling.hpp"
#include "learners/meta/block_weights.hpp"
#include "model/inner_fit.hpp"
#include "model/precedence.hpp"

namespace semisup {
namespace {

/// One takes the classes for Gaussian clusters, and one follows a graph. Given links say more than
/// features, so there both follow those.
std::vector<LearnerPtr> judges_of(const Problem& problem) {
  if (problem.graph)
    return {make_learner("poisson:tolerance=1e-2"), make_learner("harmonic:tolerance=1e-3")};
  // With so many, whole fits could take far longer than the one that they judge.
  if (problem.labels.classes() > 256)
    return {make_learner(
                "em:unlabeled-weight=1,max-iterations=10,covariance-prior=weak,summarize=false"),
            make_learner("knn")};
  return {make_learner("em:tolerance=1e-3,max-iterations=50,covariance-prior=weak,summarize=false"),
          make_learner("spreading:tolerance=1e-3")};
}

/// Without gaps, and narrow enough for a covariance to be cheap.
Problem prepared_for_judges(const Problem& given, bool raw, const Context& context) {
  constexpr std::size_t widest = 256;
  constexpr std::size_t narrowed_width = 100;
  if (given.features.dimensions() == 0) return given;
  const Problem problem = with_blocks_weighted(given, context);
  const bool standardize =
      raw && !has_several_blocks(given) && units_differ(problem.features, context);
  const Features filled = scaled(problem.features, standardize, context).features;
  if (filled.dimensions() <= widest || given.graph)
    return problem.with_features(filled, problem.columns);
  return problem.with_features(principal_components(filled, narrowed_width, context).features);
}

}  // namespace

TemperatureGuess second_opinion(const Learner& method, const Problem& problem,
                                const arma::mat& probabilities, const Context& context) {
  const arma::uvec rows = problem.labels.unlabeled_rows();
  if (rows.empty()) return {};
  const arma::vec weights = arma::normalise(problem.row_weights()(rows), 1);
  const arma::uvec precedence = class_precedence(problem);
  const auto answers = [&](const arma::mat& all) -> arma::urowvec {
    return arma::index_max(with_ties_broken(all.cols(rows), precedence), 0);
  };
  const arma::urowvec own = answers(probabilities);
  const Problem shown = prepared_for_judges(problem, method.traits().wants_raw_features, context);

  // A judge that is akin to the method agrees too easily, so the least agreement counts.
  std::optional<double> least;
  for (const LearnerPtr& judge : judges_of(problem)) {
    if (judge->method_name() == method.method_name()) continue;
    try {
      const Fit opinion = fit_inner(*judge, shown, quiet(context));
      const arma::uvec agreed = arma::find(answers(opinion.probabilities) == own);
      // Even where all agree, some will be wrong.
      least = std::min(least.value_or(0.99), arma::accu(weights(agreed)));
    } catch (const DataError&) {
      continue;  // the data does not suit this judge
    }
  }
  if (!least) return {};
  return TemperatureGuess{inverse_temperature_for(*least, probabilities.cols(rows), weights),
                          std::min<double>(rows.n_elem, second_opinion_worth)};
}

}  // namespace semisup
