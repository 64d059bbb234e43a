#include "data/wild_cells.hpp"

#include <cmath>
#include <optional>

#include "data/feature_storage.hpp"
#include "data/limits.hpp"
#include "data/map_values.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// A lesser gap shrinks a standardized column of a thousand rows by less than half.
constexpr double wild_gap = 20;
/// A column that mostly rests at one value shows little of its range. A pixel in the margin may
/// hold only 0, 1 and 255.
constexpr double resting_wild_gap = 300;

/// `values` are a column's, less as many `zeros`, which are more than half if there are any.
std::optional<OrdinaryRange> ordinary_range(std::size_t feature, std::vector<double> values,
                                            std::size_t zeros, std::size_t most_distinct) {
  const std::size_t cells = values.size() + zeros;
  double median = 0;
  if (zeros == 0 && cells > 0) {
    std::ranges::nth_element(values, values.begin() + cells / 2);
    median = values[cells / 2];
  }
  std::erase(values, median);
  const double gap = 2 * values.size() < cells ? resting_wild_gap : wild_gap;
  const auto reach = [median](double value) { return std::abs(value - median); };
  // Five ordinary values must vouch for each wild one.
  const std::size_t most = values.size() / 6;
  if (most == 0) return {};
  const auto last = values.begin() + most;
  std::ranges::nth_element(values, last, std::greater{}, reach);
  if (reach(*std::ranges::max_element(values.begin(), last, {}, reach)) <= gap * reach(*last)) {
    return {};
  }

  std::ranges::sort(values.begin(), last, std::greater{}, reach);
  std::size_t wild = 0;
  for (std::size_t k = 1, distinct = 1; k <= most && distinct <= most_distinct; ++k) {
    if (reach(values[k - 1]) > gap * reach(values[k])) wild = k;
    distinct += reach(values[k - 1]) != reach(values[k]) ? 1 : 0;
  }
  if (wild == 0) return {};
  const auto [low, high] = std::ranges::minmax_element(values.begin() + wild, values.end());
  return OrdinaryRange{feature, std::min(*low, median), std::max(*high, median)};
}

}  // namespace

std::vector<OrdinaryRange> find_wild_cells(const Features& sample,
                                           const ColumnStatistics& statistics, std::size_t rows,
                                           const arma::uvec& numbers) {
  const Features by_feature = sample.is_sparse() ? Features::from_rows(sample.sparse())
                                                 : Features::from_rows(sample.dense());
  const std::size_t most_distinct = std::max<std::size_t>(5, rows / 1000);
  std::vector<OrdinaryRange> ranges;
  for (const std::size_t j : numbers) {
    std::vector<double> values;
    std::size_t zeros = 0;
    if (sample.is_sparse()) {
      for_each_entry(by_feature.sparse(), j, [&](std::size_t, double x) { values.push_back(x); });
      zeros = sample.rows() - values.size();
      if (zeros <= values.size()) values.resize(values.size() + std::exchange(zeros, 0));
    } else {
      values.assign(by_feature.dense().begin_col(j), by_feature.dense().end_col(j));
    }
    std::erase_if(values, [](double x) { return std::isnan(x); });
    if (sample.rows() < rows) values.insert(values.end(), {statistics.min[j], statistics.max[j]});
    if (const auto range = ordinary_range(j, std::move(values), zeros, most_distinct)) {
      ranges.push_back(*range);
    }
  }
  return ranges;
}

Clipping::Clipping(arma::vec low, arma::vec high) : low_(std::move(low)), high_(std::move(high)) {
  require_consistent(low_.n_elem == high_.n_elem && arma::all(low_ <= high_), kind);
}

std::shared_ptr<const Clipping> Clipping::around(const std::vector<OrdinaryRange>& ranges,
                                                 const Features& sample) {
  arma::vec upper(sample.dimensions(), arma::fill::value(max_magnitude));
  arma::vec lower = -upper;
  for (const auto& [feature, low, high] : ranges) {
    lower[feature] = low - (high - low);
    upper[feature] = high + (high - low);
  }
  if (sample.is_sparse()) {
    lower.clamp(-arma::datum::inf, 0);
    upper.clamp(0, arma::datum::inf);
  }
  return std::make_shared<Clipping>(std::move(lower), std::move(upper));
}

std::shared_ptr<const Clipping> Clipping::load(const Record& record) {
  return std::make_shared<Clipping>(record.vector("low"), record.vector("high"));
}

Record Clipping::record() const { return Record(kind).set("low", low_).set("high", high_); }

Features Clipping::apply(const Features& features, const Context& context) const {
  const bool moves_zeros = features.is_sparse() && (low_.max() > 0 || high_.min() < 0);
  return map_values(moves_zeros ? Features(to_dense(features)) : features, context, *this);
}

}  // namespace semisup
