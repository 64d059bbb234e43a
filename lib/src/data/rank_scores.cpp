#include "data/rank_scores.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>

namespace semisup {
namespace {

double score_between_knots(const arma::mat& knots, double value) {
  const double* values = knots.colptr(0);
  const double* scores = knots.colptr(1);
  const std::size_t above = std::upper_bound(values, values + knots.n_rows, value) - values;
  if (above == 0) return scores[0];
  const std::size_t below = above - 1;
  if (above == knots.n_rows) return scores[below];
  return scores[below] + (scores[above] - scores[below]) *
                             ((value - values[below]) / (values[above] - values[below]));
}

arma::mat rank_knots(const arma::vec& values, const arma::vec& weights) {
  constexpr double deviation = 0.6;
  constexpr double least_step = 0.05;  // in normal quantiles, which leaves about 100 knots
  const arma::uvec order = arma::sort_index(values);
  const double total = arma::accu(weights);
  std::vector<double> kept, quantiles;
  double below = 0;
  for (std::size_t at = 0; at < order.n_elem;) {
    const double value = values[order[at]];
    double tied = 0;
    for (; at < order.n_elem && values[order[at]] == value; ++at) tied += weights[order[at]];
    const double rank = std::clamp((below + tied / 2) / total, 1e-4, 1 - 1e-4);
    below += tied;
    using Quick = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const double normal = quantile(boost::math::normal_distribution<double, Quick>(), rank);
    if (!kept.empty() && normal < quantiles.back() + least_step) continue;
    kept.push_back(value);
    quantiles.push_back(normal);
  }
  arma::mat knots = arma::join_rows(arma::vec(kept), deviation * arma::vec(quantiles));
  if (knots.n_rows == 2) knots.col(1) = arma::vec{0, 1};
  double sum = 0;
  for (const std::size_t i : order) sum += weights[i] * score_between_knots(knots, values[i]);
  knots.col(1) -= sum / total;
  return knots;
}

}  // namespace

RankScores::RankScores(const arma::mat& sample, const arma::vec& weights) {
  for (std::size_t j = 0; j < sample.n_rows; ++j) {
    knots_.push_back(rank_knots(sample.row(j).t(), weights));
  }
}

RankScores::RankScores(const Record& record) {
  const arma::mat& all = record.matrix("knots");
  require_consistent(all.n_cols == 2, kind);
  for (std::size_t begin = 0; const std::size_t size : record.indices("sizes", all.n_rows + 1)) {
    require_consistent(size > 0 && begin + size <= all.n_rows, kind);
    knots_.emplace_back(all.rows(begin, begin + size - 1));
    require_consistent(arma::vec(knots_.back().col(0)).is_sorted("strictascend"), kind);
    begin += size;
  }
}

void RankScores::scale(const arma::vec& factors) {
  for (std::size_t j = 0; j < size(); ++j) knots_[j].col(1) *= factors[j];
}

arma::mat RankScores::operator()(arma::mat samples) const {
  for (std::size_t j = 0; j < size(); ++j) {
    for (double& value : samples.row(j)) value = score_between_knots(knots_[j], value);
  }
  return samples;
}

Record RankScores::record() const {
  arma::uvec sizes(size());
  for (std::size_t j = 0; j < size(); ++j) sizes[j] = knots_[j].n_rows;
  arma::mat all(arma::accu(sizes), 2);
  for (std::size_t begin = 0; const arma::mat& knots : knots_) {
    all.rows(begin, begin + knots.n_rows - 1) = knots;
    begin += knots.n_rows;
  }
  return Record(kind).set("knots", std::move(all)).set("sizes", sizes);
}

}  // namespace semisup
