#include <semisup/logistic.hpp>

#include "data/targets.hpp"
#include "learners/definition.hpp"
#include "model/iterations.hpp"
#include "model/linear_model.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

void describe_logistic(LogisticOptions& options, OptionTable& table) {
  table.add("regularization", options.regularization, above(0),
            "Weight of half the squared norm of the weights, against the summed loss");
  table.add("tolerance", options.tolerance, above(0), "Relative gradient norm at which to stop");
  table.add("max-iterations", options.max_iterations, at_least(1), "Most L-BFGS iterations");
}

Fit fit_logistic(LogisticOptions& options, const Problem& problem, const Context& context) {
  const arma::uvec rows = problem.labels.labeled_rows();
  const Normalized data(problem.features.select(rows),
                        column_statistics(problem.features, problem.weights, context));
  const arma::rowvec counts = problem.row_weights()(rows).t();
  const double total = arma::accu(counts);
  const arma::mat targets = one_hot(problem.labels.select(rows));
  const std::size_t d = data.dimensions();

  // The point is [W b].
  const Objective objective = [&](const arma::mat& point, arma::mat& gradient) {
    const arma::mat weights = point.head_cols(d);
    arma::mat scores = data.project(weights, context);
    scores.each_col() += point.col(d);
    const arma::rowvec label_scores = arma::sum(scores % targets, 0);
    const double loss = arma::dot(counts, softmax_in_place(scores) - label_scores);
    scores -= targets;
    scores.each_row() %= counts;
    gradient.head_cols(d) = data.weighted_sums(scores, context) + options.regularization * weights;
    gradient.col(d) = arma::sum(scores, 1);
    gradient /= total;
    return (loss + options.regularization / 2 * arma::dot(weights, weights)) / total;
  };

  Fit fit;
  arma::mat point(targets.n_rows, d + 1);
  record_stop(fit.summary,
              minimize(objective, point, {options.tolerance, options.max_iterations}, context));
  fit.model = std::make_shared<LinearModel>(data.on_original(point.head_cols(d), point.col(d)));
  fit.probabilities = fit.model->predict(problem.features, context);
  return fit;
}

}  // namespace

const Definition<LogisticOptions>& definition(const LogisticOptions& /*options*/) {
  static const Definition<LogisticOptions> logistic{
      .name = "logistic",
      .help = "Multinomial logistic regression on the labeled rows",
      .describe = describe_logistic,
      .fit = fit_logistic};
  return logistic;
}

template class Method<LogisticOptions>;
template Entry entry<LogisticOptions>();

}  // namespace semisup
