#include "data/distinct_rows.hpp"

#include <algorithm>
#include <compare>
#include <span>

#include "core/cache.hpp"
#include "core/fail.hpp"
#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

std::span<const double> stored_values(const Features& features, std::size_t row) {
  if (!features.is_sparse()) return {features.dense().colptr(row), features.dimensions()};
  const arma::sp_mat& samples = features.sparse();
  return {samples.values + samples.col_ptrs[row], samples.values + samples.col_ptrs[row + 1]};
}

/// As words are ordered in a dictionary.
std::partial_ordering compare_rows(const Features& features, std::size_t i, std::size_t j) {
  const std::span a = stored_values(features, i);
  const std::span b = stored_values(features, j);
  if (!features.is_sparse()) {
    return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
  }
  const arma::sp_mat& samples = features.sparse();
  const auto column = [&](std::size_t row, std::size_t at) {
    const std::size_t entry = samples.col_ptrs[row] + at;
    return entry < samples.col_ptrs[row + 1] ? samples.row_indices[entry] : samples.n_rows;
  };
  for (std::size_t p = 0, q = 0; p < a.size() || q < b.size();) {
    const std::size_t in_a = column(i, p);
    const std::size_t in_b = column(j, q);
    const double x = in_a <= in_b ? a[p++] : 0;
    const double y = in_b <= in_a ? b[q++] : 0;
    if (x != y) return x <=> y;
  }
  return std::partial_ordering::equivalent;
}

/// By their sums, whose order survives a shift, a common unit and another order of the columns.
/// Rows whose sums only rounding could tell apart are ordered by their values.
arma::uvec rows_by_value(const Features& features) {
  arma::vec sums(features.rows());
  arma::vec errors(features.rows());
  for (std::size_t row = 0; row < features.rows(); ++row) {
    double sum = 0;
    double size = 0;
    for (const double value : stored_values(features, row)) {
      sum += value;
      size += std::abs(value);
    }
    sums[row] = sum;
    errors[row] = 1e-12 * size;
  }
  arma::uvec order = arma::sort_index(sums);
  for (std::size_t begin = 0, end = 1; begin < order.n_elem; begin = end++) {
    while (end < order.n_elem &&
           sums[order[end]] - sums[order[end - 1]] <= errors[order[end]] + errors[order[end - 1]]) {
      ++end;
    }
    std::sort(order.begin() + begin, order.begin() + end, [&](std::size_t i, std::size_t j) {
      return std::is_lt(compare_rows(features, i, j));
    });
  }
  return order;
}

}  // namespace

DistinctRows::DistinctRows(const Features& given) : numbers(given.rows()) {
  const Features features = widened(given);
  if (features.has_missing()) fail("the features hold missing values (NaN), so have no distances");
  std::vector<arma::uword> sorted;
  for (const std::size_t row : rows_by_value(features)) {
    if (sorted.empty() || std::is_neq(compare_rows(features, sorted.back(), row))) {
      sorted.push_back(row);
    }
    numbers[row] = sorted.size() - 1;
  }
  // Shuffled, since a scan of sorted rows keeps meeting nearer ones, and so that any run is a
  // sample.
  const arma::uvec places = Random(0, "distinct rows").permutation(sorted.size());
  rows.set_size(sorted.size());
  rows(places) = arma::uvec(sorted);
  for (arma::uword& number : numbers) number = places[number];
}

arma::vec DistinctRows::masses(const arma::vec& weights) const {
  arma::vec sums(rows.n_elem);
  for (std::size_t row = 0; row < numbers.n_elem; ++row) {
    sums[numbers[row]] += weights.empty() ? 1 : weights[row];
  }
  return sums;
}

std::shared_ptr<const DistinctRows> distinct_rows(const Features& features,
                                                  const Context& context) {
  return cached<DistinctRows>(context, std::to_string(fingerprint(features)),
                              [&] { return DistinctRows(features); });
}

Features distinct_features(const Features& features, const Context& context) {
  return *cached<Features>(context, fmt::format("distinct {}", fingerprint(features)),
                           [&] { return features.select(distinct_rows(features, context)->rows); });
}

}  // namespace semisup
