#include "learners/margin/machine.hpp"

#include <cmath>

#include "data/nystroem.hpp"
#include "data/targets.hpp"
#include "learners/margin/hinge.hpp"
#include "model/linear_model.hpp"
#include "model/transformed_model.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The constant feature that b multiplies. L-BFGS is quickest if it is about as large as the
/// data's leading components.
constexpr double bias_feature = 0.25;

double unit_of(const ColumnStatistics& statistics) {
  return 1 / std::sqrt(std::max<std::size_t>(1, statistics.varying().n_elem));
}

Transformed kernel_space(SvmOptions& options, const Features& features, const Context& context) {
  if (options.kernel == Kernel::linear) return {nullptr, features};
  // Narrow enough to follow a curved cluster, and wide enough to reach along it.
  if (!options.kernel_width) options.kernel_width = distance_quantile(features, 0.07, context);
  return rbf_features(features, *options.kernel_width, options.landmarks, context);
}

}  // namespace

MarginScores::MarginScores(const Problem& problem, const arma::uvec& rows, const Context& context)
    : MarginScores(problem, rows, column_statistics(problem.features, problem.weights, context)) {}

MarginScores::MarginScores(const Problem& problem, const arma::uvec& rows,
                           const ColumnStatistics& statistics)
    : data_(2 * rows.n_elem < problem.features.rows() ? problem.features.select(rows)
                                                      : problem.features,
            statistics),
      places_(data_.rows() == rows.n_elem ? sequence(rows.n_elem) : rows),
      unit_(unit_of(statistics)),
      weights_(arma::normalise(problem.row_weights()(rows), 1).t()) {}

arma::mat MarginScores::operator()(const arma::mat& point, const Context& context) const {
  const std::size_t d = data_.dimensions();
  arma::mat leads = point.head_rows(point.n_rows - 1);
  leads.each_row() -= point.tail_rows(1);
  const arma::mat products = data_.project(unit_ * leads.head_cols(d), context);
  arma::mat scores(point.n_rows, places_.n_elem);
  for (std::size_t i = 0; i < scores.n_cols; ++i) {
    for (std::size_t k = 0; k < products.n_rows; ++k) {
      scores.at(k, i) = products.at(k, places_[i]) + bias_feature * leads.at(k, d);
    }
  }
  return scores;
}

arma::mat MarginScores::gradient(const arma::mat& slopes, const Context& context) const {
  arma::mat leading(slopes.n_rows - 1, data_.rows());
  for (std::size_t i = 0; i < slopes.n_cols; ++i) {
    for (std::size_t k = 0; k < leading.n_rows; ++k) leading.at(k, places_[i]) = slopes.at(k, i);
  }
  const arma::mat sums = arma::join_rows(unit_ * data_.weighted_sums(leading, context),
                                         bias_feature * arma::sum(leading, 1));
  return arma::join_cols(sums, -arma::sum(sums, 0));
}

Affine MarginScores::map(const arma::mat& point) const {
  const std::size_t d = data_.dimensions();
  return data_.on_original(unit_ * point.head_cols(d), bias_feature * point.col(d));
}

Machine::Machine(SvmOptions& options, const Problem& problem, const Context& context)
    : space_(kernel_space(options, problem.features, context)),
      problem_(problem.with_features(space_.features)),
      labeled_(problem_, problem.labels.labeled_rows(), context),
      targets_(one_hot(problem.labels.select(problem.labels.labeled_rows()))),
      options_(options) {
  // The usual rate for a hinge. Each further class needs as many weights again.
  const double usual =
      0.05 / ((targets_.n_rows - 1) * std::sqrt(arma::accu(label_weights(problem))));
  options_.regularization = options.regularization = options.regularization.value_or(usual);
}

double Machine::supervised_loss(const arma::mat& point, arma::mat& gradient,
                                const Context& context) const {
  arma::mat slopes = labeled_(point, context);
  const double loss = hinge_in_place(slopes, targets_, labeled_.weights());
  arma::mat weights = point;
  weights.tail_cols(1).zeros();
  gradient = labeled_.gradient(slopes, context) + *options_.regularization * weights;
  return loss + *options_.regularization / 2 * arma::dot(weights, weights);
}

Descent Machine::solve_supervised(arma::mat& point, const Context& context) const {
  const Objective objective = [&](const arma::mat& at, arma::mat& gradient) {
    return supervised_loss(at, gradient, context);
  };
  return minimize(objective, point, {options_.tolerance, options_.max_iterations}, context);
}

Fit Machine::fit_at(const arma::mat& point, const Context& context) const {
  // A class that leads all others by the margin gets odds of 19 to 1.
  const double sharpness = std::log(19.0 * (point.n_rows - 1));
  Fit fit;
  fit.model = std::make_shared<LinearModel>(labeled_.map(sharpness * point));
  fit.probabilities = fit.model->predict(features(), context);
  if (space_.transform) fit.model = std::make_shared<TransformedModel>(space_.transform, fit.model);
  return fit;
}

}  // namespace semisup
