#include "learners/automatic/refinement.hpp"

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "data/feature_storage.hpp"

#include "data/targets.hpp"
#include "learners/automatic/constants.hpp"
#include "model/linear_model.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// From each class's weighted sum of rows (features × classes) and its weight, to its log density.
using Maximization = std::function<Affine(const arma::mat& sums, const arma::vec& counts)>;

arma::vec discounted_weights(const Problem& problem, double unlabeled_weight) {
  arma::vec weights = problem.row_weights();
  weights(problem.labels.unlabeled_rows()) *= unlabeled_weight;
  return weights;
}

/// Σ weight · probability · x for each class, over only the classes that are plausible for a row.
arma::mat class_sums(const Features& features, const arma::mat& responsibilities) {
  arma::mat sums(features.dimensions(), responsibilities.n_rows);
  for (std::size_t i = 0; i < features.rows(); ++i) {
    for (std::size_t k = 0; k < responsibilities.n_rows; ++k) {
      const double share = responsibilities.at(k, i);
      if (share == 0) continue;
      if (features.is_sparse()) {
        for_each_entry(features.sparse(), i,
                       [&](std::size_t j, double value) { sums.at(j, k) += share * value; });
      } else {
        sums.col(k) += share * features.dense().col(i);
      }
    }
  }
  return sums;
}

/// The priors stay fixed: the known shares, or else the labels'.
Fit climb(const Problem& problem, const arma::vec& weights, arma::mat start, std::size_t steps,
          const Maximization& maximization, const Context& context) {
  const arma::uvec labeled = problem.labels.labeled_rows();
  const arma::mat targets = one_hot(problem.labels.select(labeled));
  const arma::vec priors =
      problem.shares.empty() ? arma::vec(targets * weights(labeled)) : problem.shares;
  Fit fit{.probabilities = std::move(start)};
  for (std::size_t step = 0; step < steps; ++step) {
    check_stop(context);
    arma::mat& responsibilities = fit.probabilities;
    responsibilities.clean(std::min(tuning::least_plausible, 0.5 / targets.n_rows));
    responsibilities.cols(labeled) = targets;
    responsibilities.each_row() %= weights.t() / arma::sum(responsibilities, 0);
    Affine scores = maximization(class_sums(problem.features, responsibilities),
                                 arma::sum(responsibilities, 1));
    scores.bias += arma::log(arma::normalise(priors, 1) + 1e-300);
    fit.model = std::make_shared<LinearModel>(std::move(scores));
    fit.probabilities = fit.model->predict(problem.features, context);
  }
  return fit;
}

}  // namespace

double cautious_weight(const Problem& problem) {
  const arma::vec weights = problem.row_weights();
  const double labeled = arma::accu(weights(problem.labels.labeled_rows()));
  const double allowed = labeled + tuning::unlabeled_rows_per_class * problem.labels.classes();
  return allowed / std::max(allowed, arma::accu(weights) - labeled);
}

Fit refine_gaussians(const Problem& problem, arma::mat start, const Context& context) {
  const arma::vec weights = discounted_weights(problem, cautious_weight(problem));
  const double total = arma::accu(weights);
  arma::mat samples = to_dense(problem.features);
  const arma::vec center = samples * weights / total;
  samples.each_col() -= center;
  samples.each_row() %= arma::sqrt(weights).t();
  const arma::mat scatter = samples * samples.t();
  samples.reset();
  const double ridge = tuning::refinement_shrinkage / total * arma::trace(scatter) /
                       std::max<double>(1, arma::accu(scatter.diag() > 0));

  const auto maximization = [&](const arma::mat& sums, const arma::vec& counts) {
    const arma::mat means = (sums.each_row() / counts.t()).eval().each_col() - center;
    arma::mat covariance = (1 - tuning::refinement_shrinkage) / total *
                           (scatter - (means.each_row() % counts.t()) * means.t());
    covariance.diag() += ridge;
    arma::mat precision;
    if (!arma::inv_sympd(precision, arma::symmatu(covariance))) {
      fail<NumericalError>("the covariance is singular");
    }
    const arma::mat slopes = means.t() * precision;
    return Affine{slopes, -arma::sum(slopes % means.t(), 1) / 2 - slopes * center};
  };
  return climb(problem, weights, std::move(start), tuning::gaussian_steps, maximization, context);
}

Fit refine_multinomials(const Problem& problem, arma::mat start, const Context& context) {
  const Features& features = problem.features;
  const arma::vec values = features.is_sparse() ? arma::vec(arma::nonzeros(features.sparse()))
                                                : arma::vec(arma::nonzeros(features.dense()));
  if (values.empty() || values.min() < 0) fail("the features are not counts");
  const double one_word = arma::median(values);
  const auto maximization = [&](const arma::mat& sums, const arma::vec& counts) {
    const arma::mat rates = arma::normalise(sums / one_word + tuning::word_smoothing, 1);
    return Affine{arma::log(rates).t() / one_word, arma::vec(counts.n_elem)};
  };
  return climb(problem, problem.row_weights(), std::move(start), tuning::multinomial_steps,
               maximization, context);
}

}  // namespace semisup
