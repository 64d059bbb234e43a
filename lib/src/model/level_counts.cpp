#include "model/level_counts.hpp"

#include <semisup/features.hpp>

#include "numeric/view.hpp"

namespace semisup {
namespace {

/// to.col(j) += count · from.col(i), where (i, j) is `place` of each entry's level and row.
void add_by_counts(const arma::sp_mat& counts, const arma::mat& from, arma::mat& to,
                   const auto& place) {
  for (std::size_t row = 0; row < counts.n_cols; ++row) {
    for_each_entry(counts, row, [&](std::size_t level, double count) {
      const auto [i, j] = place(level, row);
      const double* const source = from.colptr(i);
      double* const target = to.colptr(j);
      for (std::size_t c = 0; c < to.n_rows; ++c) target[c] += count * source[c];
    });
  }
}

}  // namespace

LevelCounts LevelCounts::select(const arma::uvec& rows) const {
  return empty() ? *this : LevelCounts{Features(differences).select(rows).sparse(), usual};
}

LevelCounts LevelCounts::range(Block rows) const {
  return empty() ? *this : LevelCounts{differences.cols(rows.begin, rows.last()), usual};
}

arma::sp_mat LevelCounts::whole() const {
  arma::vec ones(differences.n_rows);
  ones(usual).ones();
  return differences + arma::repmat(arma::sp_mat(ones), 1, differences.n_cols);
}

void LevelCounts::add_scores(const arma::mat& log_rates, arma::mat& scores) const {
  if (!usual.empty()) scores.each_col() += arma::sum(log_rates.cols(usual), 1);
  add_by_counts(differences, log_rates, scores,
                [](std::size_t level, std::size_t row) { return std::pair(level, row); });
}

void LevelCounts::add_tallies(const arma::mat& posteriors, arma::mat& tallies) const {
  if (!usual.empty()) tallies.each_col(usual) += arma::sum(posteriors, 1);
  add_by_counts(differences, posteriors, tallies,
                [](std::size_t level, std::size_t row) { return std::pair(row, level); });
}

}  // namespace semisup
