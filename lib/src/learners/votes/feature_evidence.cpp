#include "learners/votes/feature_evidence.hpp"

#include "data/feature_storage.hpp"
#include "data/products.hpp"
#include "graph/construction.hpp"
#include "numeric/softmax.hpp"
#include "numeric/sparse.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

Graph graph_for_votes(const Problem& problem, const Context& context, Summary& summary) {
  GraphOptions options{.weights = EdgeWeights::binary};
  if (problem.graph) return *problem.graph;
  Summary own;
  Graph graph = graph_of(problem.features, {}, options, context, own);
  summary.graph_seconds += own.graph_seconds;
  return graph;
}

arma::rowvec squared_distances_from(const arma::vec& center, const Features& features) {
  arma::rowvec squares(features.rows());
  const double own = arma::dot(center, center);
  for (std::size_t row = 0; row < features.rows(); ++row) {
    if (features.is_sparse()) {
      squares[row] = own;
      for_each_entry(features.sparse(), row,
                     [&](std::size_t j, double x) { squares[row] += x * (x - 2 * center[j]); });
    } else {
      squares[row] = arma::accu(arma::square(dense_rows(features, {row, row + 1}) - center));
    }
  }
  return squares;
}

}  // namespace

FeatureEvidence::FeatureEvidence(const Problem& problem, const Context& context, Summary& summary)
    : context_(context),
      graph_(graph_for_votes(problem, context, summary)),
      degrees_(arma::mat(arma::sum(graph_.weights(), 0)) + 1e-300) {
  if (problem.features.dimensions() == 0) return;
  const ColumnStatistics& statistics = column_statistics(problem.features, context);
  features_.emplace(problem.features, statistics);
  squared_lengths_ =
      squared_distances_from(statistics.mean, problem.features) / std::pow(statistics.spread(), 2);
}

arma::mat FeatureEvidence::neighbor_means(const arma::mat& values) const {
  const CompressedRows links = sparse_rows(graph_.weights());
  arma::mat sums(arma::size(values), arma::fill::none);
  parallel_for(context_, node_blocks(links), [&](Block block) {
    sums.cols(block.begin, block.last()) = times(values, links, block);
  });
  return sums.each_row() / degrees_;
}

/// z_i · m / ‖m‖, where m = Σ_j r_j z_j less row i's own term.
arma::mat FeatureEvidence::toward_means(const arma::mat& responsibilities) const {
  const arma::mat sums = features_->weighted_sums(responsibilities, context_);
  const arma::vec sizes = arma::sum(arma::square(sums), 1);
  arma::mat scores = features_->project(sums, context_);
  for (std::size_t row = 0; row < scores.n_cols; ++row) {
    for (std::size_t k = 0; k < scores.n_rows; ++k) {
      const double own = responsibilities.at(k, row);
      const double product = scores.at(k, row) - own * squared_lengths_[row];
      const double square = sizes[k] - own * (scores.at(k, row) + product);
      scores.at(k, row) = square > 1e-9 * sizes[k] + 1e-12 ? product / std::sqrt(square) : 0;
    }
  }
  return scores;
}

std::vector<arma::mat> FeatureEvidence::scores(const arma::mat& probabilities,
                                               const arma::rowvec& weights,
                                               const arma::vec& priors) const {
  // The priors count as one more neighbor among the usual ten.
  std::vector<arma::mat> all{
      arma::mat(arma::log(neighbor_means(probabilities).eval().each_col() / priors + 0.1))};
  if (features_) all.push_back(toward_means(probabilities.each_row() % weights));
  return all;
}

arma::mat combined_scores(const std::vector<arma::mat>& scores, const arma::vec& strengths) {
  arma::mat sum = strengths[0] * scores[0];
  for (std::size_t j = 1; j < scores.size(); ++j) sum += strengths[j] * scores[j];
  return sum;
}

void fit_strengths(const std::vector<arma::mat>& scores, const arma::vec& priors,
                   const arma::mat& observed, const arma::rowvec& weights, const arma::vec& usual,
                   arma::vec& strengths) {
  constexpr double prior_rows = 16;
  const std::size_t count = scores.size();
  arma::vec precisions(count);
  for (std::size_t j = 0; j < count; ++j)
    precisions[j] = prior_rows * arma::mean(arma::var(scores[j], 1, 0)) + 1e-9;
  // Newton's step with the information of known classes, which is the greater: EM within EM.
  arma::mat before = combined_scores(scores, strengths).each_col() + arma::log(priors);
  const arma::mat after = softmax(before + observed).each_row() % weights;
  softmax_in_place(before);
  std::vector<arma::mat> centered;
  centered.reserve(count);
  for (const arma::mat& score : scores)
    centered.emplace_back(score.each_row() - arma::sum(score % before, 0));
  before.each_row() %= weights;
  arma::vec slopes = precisions % (usual - strengths);
  arma::mat information = arma::diagmat(precisions);
  for (std::size_t i = 0; i < count; ++i) {
    slopes[i] += arma::dot(centered[i], after);
    for (std::size_t j = 0; j < count; ++j)
      information(i, j) += arma::accu(centered[i] % centered[j] % before);
  }
  arma::vec change;
  if (!arma::solve(change, information, slopes, arma::solve_opts::no_approx)) return;
  strengths = arma::clamp(strengths + change, 0, arma::datum::inf);
}

}  // namespace semisup
