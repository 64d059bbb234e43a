#include "data/content_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// Calls visit(column, value) for each value of a row that is neither 0 nor missing.
template <class Visit>
void for_each_nonzero(const Features& features, std::size_t row, const Visit& visit) {
  const auto if_present = [&](std::size_t j, double value) {
    if (value != 0 && !std::isnan(value)) visit(j, value);
  };
  if (features.is_sparse()) return for_each_entry(features.sparse(), row, if_present);
  const arma::mat values = dense_rows(features, {row, row + 1});
  for (std::size_t j = 0; j < values.n_elem; ++j) if_present(j, values[j]);
}

arma::vec least_values(const Features& features, const arma::uvec& rows) {
  arma::vec least(features.dimensions(), arma::fill::value(arma::datum::inf));
  arma::uvec seen(features.dimensions());
  for (const std::size_t row : rows) {
    for_each_nonzero(features, row, [&](std::size_t j, double value) {
      least[j] = std::min(least[j], value);
      ++seen[j];
    });
  }
  for (std::size_t j = 0; j < least.n_elem; ++j) {
    if (seen[j] < rows.n_elem) least[j] = std::min(least[j], 0.0);
  }
  return least;
}

}  // namespace

arma::uvec in_content_order(const Features& features, const arma::uvec& rows) {
  if (features.dimensions() == 0) return rows;
  const arma::vec least = least_values(features, rows);
  // Σ (x − least), less a constant; then a digest of the values, for rows that tie.
  std::vector<std::tuple<double, std::uint64_t, std::size_t>> keys(rows.n_elem);
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    auto& [distance, digest, place] = keys[i];
    place = i;
    for_each_nonzero(features, rows[i], [&](std::size_t j, double value) {
      distance += value - std::max(least[j], 0.0);
      digest =
          (std::rotl(digest, 29) + j + std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15;
    });
  }
  std::ranges::sort(keys);
  arma::uvec ordered(rows.n_elem);
  for (std::size_t i = 0; i < rows.n_elem; ++i) ordered[i] = rows[std::get<2>(keys[i])];
  return ordered;
}

arma::uvec content_sample(const Features& features, const arma::uvec& rows, std::size_t count,
                          std::uint64_t seed) {
  if (rows.n_elem <= count) return rows;
  const arma::uvec places = Random(seed, "content sample").sample(rows.n_elem, count);
  return arma::sort(in_content_order(features, rows)(places));
}

}  // namespace semisup
