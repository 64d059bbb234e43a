#include "data/rank_scores.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <limits>

#include "numeric/view.hpp"

namespace semisup {
namespace {

/// A value for each of some rows, with its share of their weight.
struct Histogram {
  arma::vec values;
  arma::vec shares;

  double mean() const { return arma::dot(shares, values); }
  double deviation() const { return std::sqrt(arma::dot(shares, arma::square(values - mean()))); }
  double skewness() const {
    const arma::vec standard = (values - mean()) / deviation();
    return arma::dot(shares, standard % arma::square(standard));
  }

  /// With equal values merged, ascending.
  Histogram distinct() const {
    std::vector<double> kept;
    std::vector<double> sums;
    for (const std::size_t i : arma::uvec(arma::sort_index(values))) {
      if (kept.empty() || values[i] > kept.back()) {
        kept.push_back(values[i]);
        sums.push_back(0);
      }
      sums.back() += shares[i];
    }
    return {arma::vec(kept), arma::vec(sums)};
  }
};

/// Gaussian classes of unequal size, or a few outliers, also make a column lean. But they leave its
/// short side with a Gaussian's tail, where (q25 − q2.5) / (q50 − q25) is 1.9. It is under 0.8 for
/// waiting times and incomes.
bool ends_abruptly(const Histogram& distinct, bool at_the_low_end) {
  const arma::vec ends = arma::cumsum(distinct.shares);
  const auto quantile = [&](double share) {
    const double rank = (at_the_low_end ? share : 1 - share) - 1e-9;
    return distinct.values[std::ranges::lower_bound(ends, rank) - ends.begin()];
  };
  return std::abs(quantile(0.25) - quantile(0.025)) <=
         1.4001 * std::abs(quantile(0.5) - quantile(0.25));
}

/// About a hundred of the values, and the normal quantiles of their ranks.
std::pair<arma::vec, arma::vec> normal_knots(const Histogram& distinct) {
  using Quick = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  constexpr double least_step = 0.05;
  const arma::vec ranks =
      arma::clamp(arma::cumsum(distinct.shares) - distinct.shares / 2, 1e-4, 1 - 1e-4);
  std::vector<double> values;
  std::vector<double> scores;
  for (std::size_t i = 0; i < ranks.n_elem; ++i) {
    const double score = quantile(boost::math::normal_distribution<double, Quick>(), ranks[i]);
    if (i > 0 && score < scores.back() + least_step) continue;
    values.push_back(distinct.values[i]);
    scores.push_back(score);
  }
  return {arma::vec(values), arma::vec(scores)};
}

/// Maps one row of the matrix.
void follow_curve(const arma::vec& from, const arma::vec& to, arma::mat& samples, std::size_t row) {
  // Several bisections go in step and without branches, which would be guessed wrong half the time.
  constexpr std::size_t together = 8;
  for (std::size_t first = 0; first < samples.n_cols; first += together) {
    const std::size_t count = std::min<std::size_t>(together, samples.n_cols - first);
    std::array<double, together> values{};
    std::array<std::size_t, together> knots{};
    for (std::size_t k = 0; k < count; ++k) values[k] = samples.at(row, first + k);
    for (std::size_t left = from.n_elem; left > 1; left -= left / 2) {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < together; ++k)
        knots[k] += -static_cast<std::size_t>(from[knots[k] + left / 2] <= values[k]) & left / 2;
    }
    for (std::size_t k = 0; k < count; ++k) {
      const double value = values[k];
      const std::size_t i = knots[k];
      if (std::isnan(value)) continue;
      samples.at(row, first + k) =
          value <= from.front() ? to.front()
          : value >= from.back()
              ? to.back()
              : to[i] + (to[i + 1] - to[i]) * ((value - from[i]) / (from[i + 1] - from[i]));
    }
  }
}

void follow_curve(const arma::vec& from, const arma::vec& to, arma::vec& values) {
  arma::mat row(values.memptr(), 1, values.n_elem, false, true);
  follow_curve(from, to, row, 0);
}

}  // namespace

RankScores::RankScores(const arma::mat& sample, const arma::vec& weights) {
  constexpr double deviation = 0.6;
  for (std::size_t j = 0; j < sample.n_rows; ++j) {
    Histogram mapped = Histogram{sample.row(j).t(), arma::normalise(weights, 1)}.distinct();
    auto [values, scores] = normal_knots(mapped);
    scores = values.n_elem == 2 ? arma::vec{0, 1} : arma::vec(deviation * scores);
    follow_curve(values, scores, mapped.values);
    curves_.push_back({j, values, scores - mapped.mean()});
  }
}

RankScores RankScores::of_skewed(const arma::mat& sample, const arma::vec& weights,
                                 const arma::uvec& candidates) {
  const arma::vec counts = weights.empty() ? arma::ones(sample.n_cols) : weights;
  RankScores result;
  for (const std::size_t j : candidates) {
    const arma::vec column = sample.row(j).t();
    const arma::uvec known = arma::find_finite(column);
    const Histogram rows{column(known), arma::normalise(counts(known), 1)};
    // Fewer rows cannot show the shape of a tail.
    if (arma::accu(counts(known)) < 40 || column(known).min() == column(known).max()) continue;
    const double skewness = rows.skewness();
    if (!(std::abs(skewness) > 1)) continue;
    Histogram mapped = rows.distinct();
    if (mapped.values.n_elem < 3 || !ends_abruptly(mapped, skewness > 0)) continue;
    const auto [values, scores] = normal_knots(mapped);
    follow_curve(values, scores, mapped.values);
    result.curves_.push_back(
        {j, values,
         (scores - mapped.mean()) * (rows.deviation() / mapped.deviation()) + rows.mean()});
  }
  return result;
}

RankScores::RankScores(const Record& record) {
  const arma::mat& knots = record.matrix("knots");
  const arma::uvec sizes = record.indices("sizes", knots.n_rows + 1);
  const arma::uvec features = record.has("features")
                                  ? record.indices("features", std::numeric_limits<int>::max())
                                  : sequence(sizes.n_elem);
  require_consistent(knots.n_cols == 2 && features.n_elem == sizes.n_elem, kind);
  for (std::size_t j = 0, begin = 0; j < sizes.n_elem; begin += sizes[j++]) {
    require_consistent(sizes[j] > 0 && begin + sizes[j] <= knots.n_rows, kind);
    const arma::span own(begin, begin + sizes[j] - 1);
    add_loaded({features[j], knots(own, 0), knots(own, 1)});
  }
}

RankScores RankScores::of_curves(const std::vector<Record>& records) {
  RankScores result;
  for (const Record& record : records)
    result.add_loaded({record.count("feature"), record.vector("values"), record.vector("scores")});
  return result;
}

void RankScores::add_loaded(Curve curve) {
  require_consistent(!curve.values.empty() && curve.values.n_elem == curve.scores.n_elem &&
                         curve.values.is_sorted() && curve.scores.is_sorted() &&
                         curve.feature >= least_dimensions(),
                     kind);
  curves_.push_back(std::move(curve));
}

arma::uvec RankScores::features() const {
  arma::uvec features(size());
  for (std::size_t j = 0; j < size(); ++j) features[j] = curves_[j].feature;
  return features;
}

Record RankScores::record() const {
  arma::uvec sizes(size());
  for (std::size_t j = 0; j < size(); ++j) sizes[j] = curves_[j].values.n_elem;
  arma::mat knots(arma::accu(sizes), 2);
  for (std::size_t j = 0, begin = 0; j < size(); begin += sizes[j++])
    knots.rows(begin, begin + sizes[j] - 1) = arma::join_rows(curves_[j].values, curves_[j].scores);
  Record record(kind);
  record.set("knots", std::move(knots)).set("sizes", sizes);
  if (least_dimensions() > size()) record.set("features", features());
  return record;
}

std::size_t RankScores::least_dimensions() const {
  return curves_.empty() ? 0 : curves_.back().feature + 1;
}

void RankScores::scale(const arma::vec& factors) {
  for (Curve& curve : curves_) curve.scores *= factors[curve.feature];
}

arma::mat RankScores::operator()(arma::mat samples) const {
  for (const auto& [feature, values, scores] : curves_)
    follow_curve(values, scores, samples, feature);
  return samples;
}

arma::mat RankScores::undo(arma::mat samples) const {
  for (const auto& [feature, values, scores] : curves_)
    follow_curve(scores, values, samples, feature);
  return samples;
}

}  // namespace semisup
