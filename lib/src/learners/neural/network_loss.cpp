#include "learners/neural/network_loss.hpp"

#include "data/expected_shares.hpp"
#include "data/pca.hpp"
#include "data/products.hpp"
#include "data/targets.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

Problem rows_in_use(const NetworkOptions& options, const Problem& problem) {
  if (options.entropy > 0 || options.smoothness > 0) return problem;
  return problem.select(problem.labels.labeled_rows());
}

/// fᵀLf for a plain linear function of variance 1. It shrinks as more rows make the edges shorter,
/// so a weight that is relative to it suits any number of them.
double usual_roughness(const Graph& graph, const Features& features, const Context& context) {
  const arma::mat component = principal_components(features, 1, context).features.dense();
  const double variance = arma::var(component.as_col(), 1);
  const double roughness = variance > 0 ? smoothness(graph, component) / variance : 0;
  return std::max(roughness, 1e-6 * arma::accu(graph.weights()));
}

}  // namespace

Perceptron perceptron_for(const NetworkOptions& options, const Problem& problem) {
  const bool side = options.smoothness > 0 && options.smooth_at == SmoothAt::embedding;
  std::vector<std::size_t> widths = options.hidden;
  widths.push_back(problem.labels.classes() * (side ? 2 : 1));
  return {problem.features.dimensions(), std::move(widths)};
}

NetworkLoss::NetworkLoss(const NetworkOptions& options, const Problem& problem,
                         const Context& context)
    : options_(options),
      perceptron_(perceptron_for(options, problem)),
      problem_(rows_in_use(options, problem)),
      data_(problem_.features, column_statistics(problem.features, problem.weights, context)),
      labeled_(problem_.labels.labeled_rows()),
      unlabeled_(problem_.labels.unlabeled_rows()),
      labeled_weights_(problem_.row_weights()(labeled_).t()),
      unlabeled_weights_(problem_.row_weights()(unlabeled_).t()),
      targets_(one_hot(problem_.labels.select(labeled_))),
      shares_(expected_shares(problem)) {
  if (options.smoothness == 0) return;
  const double unit = usual_roughness(*problem.graph, problem.features, context);
  laplacian_ = arma::sp_mat(laplacian(*problem.graph) * (unit > 0 ? options.smoothness / unit : 0));
}

double NetworkLoss::operator()(const arma::mat& point, arma::mat& gradient,
                               const Context& context) const {
  const Perceptron::Values values = perceptron_.forward(point, data_, context);
  const arma::mat& output = values.back();
  Perceptron::Values slopes(values.size());
  slopes.back().zeros(arma::size(output));

  double loss = cross_entropy(output, slopes.back());
  if (options_.entropy > 0 && !unlabeled_.empty()) loss += entropy(output, slopes.back());
  if (options_.smoothness > 0) {
    const std::size_t at = values.size() - (options_.smooth_at == SmoothAt::hidden ? 2 : 1);
    slopes[at].resize(arma::size(values[at]));
    loss += options_.smooth_at == SmoothAt::embedding
                ? side_embedding(output, slopes.back(), context)
                : roughness(values[at], slopes[at], context);
  }

  const double decay = *options_.regularization / arma::accu(labeled_weights_);
  const arma::mat weights = perceptron_.weights_of(point);
  gradient =
      perceptron_.backward(point, data_, values, std::move(slopes), context) + decay * weights;
  return loss + decay / 2 * arma::dot(weights, weights);
}

double NetworkLoss::cross_entropy(const arma::mat& output, arma::mat& slopes) const {
  const arma::uvec classes = sequence(targets_.n_rows);
  arma::mat p = output(classes, labeled_);
  const arma::rowvec weights = arma::normalise(labeled_weights_, 1);
  const arma::rowvec label_scores = arma::sum(p % targets_, 0);
  const double loss = arma::dot(weights, softmax_in_place(p) - label_scores);
  p -= targets_;
  slopes(classes, labeled_) += p.each_row() % weights;
  return loss;
}

// Both parts are the mean of p·cost, for cost = −log p + balance_weight · log(mean p / shares).
double NetworkLoss::entropy(const arma::mat& output, arma::mat& slopes) const {
  const arma::uvec classes = sequence(targets_.n_rows);
  arma::mat p = output(classes, unlabeled_);
  const arma::rowvec log_sums = softmax_in_place(p);
  const arma::rowvec weights = arma::normalise(unlabeled_weights_, 1);
  const arma::vec excess =
      options_.balance_weight * arma::log((p * weights.t() + 1e-300) / shares_);
  double total = 0;
  for (std::size_t i = 0; i < p.n_cols; ++i) {
    const std::size_t row = unlabeled_[i];
    const double weight = options_.entropy * weights[i];
    const auto cost = [&](std::size_t k) { return log_sums[i] - output.at(k, row) + excess[k]; };
    double expected = 0;
    for (std::size_t k = 0; k < p.n_rows; ++k) expected += p.at(k, i) * cost(k);
    for (std::size_t k = 0; k < p.n_rows; ++k) {
      slopes.at(k, row) += weight * p.at(k, i) * (cost(k) - expected);
    }
    total += weight * expected;
  }
  return total;
}

double NetworkLoss::roughness(const arma::mat& values, arma::mat& slopes,
                              const Context& context) const {
  const arma::mat differences = project(values, laplacian_, context);
  slopes += 2 * differences;
  return arma::dot(values, differences);
}

// fᵀLf + ‖covariance of f − I‖². A constant f would be the smoothest of all.
double NetworkLoss::side_embedding(const arma::mat& output, arma::mat& slopes,
                                   const Context& context) const {
  arma::mat f = output.tail_rows(targets_.n_rows);
  f.each_col() -= arma::mean(f, 1);
  const arma::mat excess = f * f.t() / f.n_cols - arma::eye(f.n_rows, f.n_rows);
  arma::mat own = 4 * options_.smoothness / f.n_cols * excess * f;
  const double loss = roughness(f, own, context);
  slopes.tail_rows(f.n_rows) += own;
  return loss + options_.smoothness * arma::dot(excess, excess);
}

}  // namespace semisup
