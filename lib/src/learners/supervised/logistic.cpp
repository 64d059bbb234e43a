#include <semisup/logistic.hpp>

#include "data/feature_storage.hpp"
#include "data/targets.hpp"
#include "learners/definition.hpp"
#include "model/iterations.hpp"
#include "model/linear_model.hpp"
#include "numeric/posterior_sums_simd.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

void describe_logistic(LogisticOptions& options, OptionTable& table) {
  table.add("regularization", options.regularization, above(0),
            "Weight of half the squared norm of the weights, against the summed loss");
  table.add("tolerance", options.tolerance, above(0), "Relative gradient norm at which to stop");
  table.add("max-iterations", options.max_iterations, at_least(1), "Most L-BFGS iterations");
}

/// Sums over weighted rows z with posteriors p: of log Σ exp(scores), and of p [z 1]ᵀ.
struct SoftmaxSums {
  double log_sum = 0;
  arma::mat moments;

  SoftmaxSums& operator+=(const SoftmaxSums& other) {
    log_sum += other.log_sum;
    moments += other.moments;
    return *this;
  }
};

/// The labeled rows, in the unit of all rows.
class LogisticRows {
 public:
  LogisticRows(const Problem& problem, const ColumnStatistics& statistics, const Context& context)
      : features_(widened(problem.features.select(problem.labels.labeled_rows()))),
        counts_(problem.row_weights()(problem.labels.labeled_rows()).t()),
        data_(features_, statistics),
        mean_(statistics.mean),
        context_(context) {}

  const Normalized& data() const { return data_; }

  /// Σ p [z 1]ᵀ.
  arma::mat moments(arma::mat posteriors) const {
    posteriors.each_row() %= counts_;
    return arma::join_rows(data_.weighted_sums(posteriors, context_), arma::sum(posteriors, 1));
  }

  SoftmaxSums sums(const arma::mat& weights, const arma::vec& bias) const {
    if (!features_.is_sparse()) return dense_sums(weights, bias);
    arma::mat scores = data_.project(weights, context_);
    scores.each_col() += bias;
    const double log_sum = arma::dot(counts_, softmax_in_place(scores));
    return {log_sum, moments(std::move(scores))};
  }

 private:
  /// This is the E-step of a mixture without labels, whose kernel reads each row only once.
  SoftmaxSums dense_sums(const arma::mat& weights, const arma::vec& bias) const {
    const std::size_t d = weights.n_cols;
    const arma::mat by_class = data_.on_original(weights, bias).weights.t();
    const PosteriorTask task{d, bias.n_elem, mean_.memptr(), by_class.memptr(), bias.memptr()};
    const std::vector<int> no_labels(1024, -1);
    const SoftmaxSums raw = parallel_sum(
        context_, Blocks{counts_.n_elem, no_labels.size()},
        SoftmaxSums{0, arma::mat(bias.n_elem, d + 1)}, [&](Block block, SoftmaxSums& sum) {
          arma::mat own(d, bias.n_elem);
          sum.log_sum += add_posterior_sums(
              task, features_.dense().colptr(block.begin), std::span(no_labels).first(block.size()),
              counts_.colptr(block.begin), sum.moments.colptr(d), own.memptr());
          sum.moments.head_cols(d) += own.t();
        });
    // Weights on z become weights on x by the factors that make x into z.
    return {raw.log_sum, arma::join_rows(data_.on_original(raw.moments.head_cols(d), bias).weights,
                                         raw.moments.col(d))};
  }

  Features features_;
  arma::rowvec counts_;
  Normalized data_;
  arma::vec mean_;
  const Context& context_;
};

/// A scale for each column of [W b] under which the objective curves about alike in all of them
/// (Jacobi's preconditioner). A sparse feature's variance says little of its curvature.
arma::rowvec weight_scales(const Problem& problem, const ColumnStatistics& statistics,
                           double regularization) {
  arma::rowvec scales(statistics.variance.n_elem + 1, arma::fill::ones);
  if (problem.features.is_sparse()) return scales;
  const double curvature = arma::mean(label_weights(problem)) / 16;
  const arma::rowvec variances = statistics.variance.t() / std::pow(statistics.spread(), 2);
  scales.head(variances.n_elem) =
      arma::sqrt((regularization + curvature) / (regularization + curvature * variances));
  return scales;
}

Fit fit_logistic(LogisticOptions& options, const Problem& problem, const Context& context) {
  const ColumnStatistics statistics = column_statistics(problem.features, problem.weights, context);
  const LogisticRows rows(problem, statistics, context);
  const arma::mat observed =
      rows.moments(one_hot(problem.labels.select(problem.labels.labeled_rows())));
  const std::size_t d = problem.features.dimensions();
  const double total = arma::accu(observed.col(d));
  const arma::rowvec scales = weight_scales(problem, statistics, options.regularization);

  // The point is [W b], divided by the scales.
  const Objective objective = [&](const arma::mat& scaled, arma::mat& gradient) {
    const arma::mat point = scaled.each_row() % scales;
    const arma::mat weights = point.head_cols(d);
    const SoftmaxSums expected = rows.sums(weights, point.col(d));
    gradient = expected.moments - observed;
    gradient.head_cols(d) += options.regularization * weights;
    gradient.each_row() %= scales / total;
    const double penalty = options.regularization / 2 * arma::dot(weights, weights);
    return (expected.log_sum - arma::dot(point, observed) + penalty) / total;
  };

  Fit fit;
  arma::mat point(arma::size(observed));
  record_stop(fit.summary,
              minimize(objective, point, {options.tolerance, options.max_iterations}, context));
  point.each_row() %= scales;
  fit.model =
      std::make_shared<LinearModel>(rows.data().on_original(point.head_cols(d), point.col(d)));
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
