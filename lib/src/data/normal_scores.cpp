#include "data/normal_scores.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

namespace semisup {
namespace {

/// Values, each with its share of the rows.
struct Histogram {
  arma::vec values;
  arma::vec shares;

  double mean() const { return arma::dot(shares, values); }
  double deviation() const { return std::sqrt(arma::dot(shares, arma::square(values - mean()))); }
  double skewness() const {
    const arma::vec standard = (values - mean()) / deviation();
    return arma::dot(shares, standard % arma::square(standard));
  }
};

/// Of the distinct values, ascending.
Histogram histogram_of(const Histogram& rows) {
  std::vector<double> values;
  std::vector<double> shares;
  for (const std::size_t i : arma::uvec(arma::sort_index(rows.values))) {
    if (values.empty() || rows.values[i] > values.back()) {
      values.push_back(rows.values[i]);
      shares.push_back(0);
    }
    shares.back() += rows.shares[i];
  }
  return {arma::vec(values), arma::vec(shares)};
}

/// Gaussian classes of unequal size, or a few outliers, also make a column lean. But they leave its
/// short side with a Gaussian's tail, where (q25 − q2.5) / (q50 − q25) is 1.9. It is under 0.8 for
/// waiting times and incomes.
bool ends_abruptly(const Histogram& histogram, bool at_the_low_end) {
  const arma::vec ends = arma::cumsum(histogram.shares);
  const auto quantile = [&](double share) {
    const double rank = (at_the_low_end ? share : 1 - share) - 1e-9;
    return histogram.values[std::ranges::lower_bound(ends, rank) - ends.begin()];
  };
  return std::abs(quantile(0.25) - quantile(0.025)) <=
         1.4001 * std::abs(quantile(0.5) - quantile(0.25));
}

arma::vec scores_of_ranks(const Histogram& histogram) {
  arma::vec scores =
      arma::clamp(arma::cumsum(histogram.shares) - histogram.shares / 2, 1e-9, 1 - 1e-9);
  return scores.transform(
      [](double rank) { return std::numbers::sqrt2 * boost::math::erf_inv(2 * rank - 1); });
}

/// The ends, and between them points about a tenth of a deviation apart.
arma::uvec knots_among(const arma::vec& scores) {
  std::vector<arma::uword> knots{0};
  for (std::size_t i = 1; i < scores.n_elem; ++i) {
    if (i + 1 == scores.n_elem || scores[i + 1] > scores[knots.back()] + 0.1) knots.push_back(i);
  }
  return arma::uvec(knots);
}

void follow_curve(const arma::vec& from, const arma::vec& to, arma::subview_row<double> values) {
  values.transform([&](double value) {
    if (std::isnan(value)) return value;
    if (value <= from.front()) return to.front();
    if (value >= from.back()) return to.back();
    const std::size_t i = std::ranges::upper_bound(from, value) - from.begin();
    return std::lerp(to[i - 1], to[i], (value - from[i - 1]) / (from[i] - from[i - 1]));
  });
}

}  // namespace

NormalScores NormalScores::fit(const arma::mat& sample, const arma::vec& weights,
                               const arma::uvec& candidates) {
  const arma::vec counts = weights.empty() ? arma::ones(sample.n_cols) : weights;
  NormalScores result;
  for (const std::size_t j : candidates) {
    const arma::vec column = sample.row(j).t();
    const arma::uvec known = arma::find_finite(column);
    const Histogram rows{column(known), arma::normalise(counts(known), 1)};
    // Fewer rows cannot show the shape of a tail.
    if (arma::accu(counts(known)) < 40 || column(known).min() == column(known).max()) continue;
    const double skewness = rows.skewness();
    if (!(std::abs(skewness) > 1)) continue;
    const Histogram raw = histogram_of(rows);
    if (raw.values.n_elem < 3 || !ends_abruptly(raw, skewness > 0)) continue;
    const Histogram normal{scores_of_ranks(raw), raw.shares};
    const arma::uvec knots = knots_among(normal.values);
    result.curves_.push_back(
        {j, raw.values(knots),
         (normal.values(knots) - normal.mean()) * (raw.deviation() / normal.deviation()) +
             raw.mean()});
  }
  return result;
}

NormalScores NormalScores::load(const std::vector<Record>& records, std::size_t dimensions) {
  NormalScores result;
  for (const Record& record : records) {
    Curve curve{record.count("feature"), record.vector("values"), record.vector("scores")};
    require_consistent(curve.feature < dimensions && !curve.values.empty() &&
                           curve.values.n_elem == curve.scores.n_elem && curve.values.is_sorted() &&
                           curve.scores.is_sorted(),
                       record.kind());
    result.curves_.push_back(std::move(curve));
  }
  return result;
}

std::vector<Record> NormalScores::records() const {
  std::vector<Record> records;
  records.reserve(curves_.size());
  for (const auto& [feature, values, scores] : curves_) {
    records.push_back(Record("curve")
                          .set("feature", static_cast<double>(feature))
                          .set("values", values)
                          .set("scores", scores));
  }
  return records;
}

void NormalScores::apply(arma::mat& samples) const {
  for (const Curve& curve : curves_)
    follow_curve(curve.values, curve.scores, samples.row(curve.feature));
}

void NormalScores::undo(arma::mat& samples) const {
  for (const Curve& curve : curves_)
    follow_curve(curve.scores, curve.values, samples.row(curve.feature));
}

}  // namespace semisup
