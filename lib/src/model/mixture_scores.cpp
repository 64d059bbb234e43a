#include "model/mixture_scores.hpp"

#include <cmath>
#include <map>
#include <numbers>

#include "core/fail.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The rows that lack each set of numbers.
using RowsByGaps = std::map<std::vector<arma::uword>, std::vector<arma::uword>>;

RowsByGaps zero_gaps(arma::mat& numbers) {
  RowsByGaps patterns;
  if (!numbers.has_nan()) return patterns;
  std::vector<arma::uword> missing;
  for (std::size_t i = 0; i < numbers.n_cols; ++i) {
    missing.clear();
    for (std::size_t j = 0; j < numbers.n_rows; ++j) {
      if (std::isnan(numbers.at(j, i))) missing.push_back(j);
    }
    for (const std::size_t j : missing) numbers.at(j, i) = 0;
    if (!missing.empty()) patterns[missing].push_back(i);
  }
  return patterns;
}

/// Inverts a small positive definite matrix by the sweep operator, and returns its log determinant.
/// For the few gaps of one row, LAPACK's calls would cost several times the work.
double invert_small(arma::mat& matrix) {
  const std::size_t size = matrix.n_rows;
  double log_determinant = 0;
  for (std::size_t k = 0; k < size; ++k) {
    double* const swept = matrix.colptr(k);
    const double pivot = std::exchange(swept[k], -1);
    if (!(pivot > 0))
      fail<NumericalError>("the covariance of the missing values is singular; raise shrinkage");
    log_determinant += std::log(pivot);
    for (std::size_t j = 0; j < size; ++j) {
      if (j == k) continue;
      double* const column = matrix.colptr(j);
      const double factor = std::exchange(column[k], 0) / pivot;
#pragma omp simd
      for (std::size_t i = 0; i < size; ++i) column[i] -= factor * swept[i];
    }
    for (std::size_t i = 0; i < size; ++i) swept[i] /= pivot;
  }
  matrix *= -1;
  return log_determinant;
}

/// Integrates the missing numbers m out of one covariance's scores. With P = Σ⁻¹ and
/// z = (P (x − μ))_m, the squared distance falls by zᵀ P_mm⁻¹ z, so a gap costs no new factor of
/// Σ. Returns what each row adds to log |2πΣ|.
arma::rowvec marginalize(const Densities& densities, std::size_t g, arma::span run,
                         const RowsByGaps& patterns, MixtureScores& block) {
  const std::size_t d = block.numbers.n_rows;
  arma::rowvec log_determinants(block.numbers.n_cols);
  if (patterns.empty()) return log_determinants;
  arma::uvec lacking(d);
  for (const auto& pattern : patterns) lacking(arma::uvec(pattern.first)).ones();
  const arma::uvec places = arma::cumsum(lacking) - lacking;
  const arma::mat precision = densities.solved(g, arma::eye(d, d).eval().cols(arma::find(lacking)));
  const arma::mat weights = densities.weights.cols(run);
  std::vector<arma::uword> in_turn;
  for (const auto& [missing, rows] : patterns)
    in_turn.insert(in_turn.end(), rows.begin(), rows.end());
  const arma::mat pulls = precision.t() * block.numbers.cols(arma::uvec(in_turn));

  for (std::size_t done = 0; const auto& [missing, rows] : patterns) {
    GapPattern& gap =
        block.gaps.emplace_back(GapPattern{arma::uvec(missing), arma::uvec(rows), g, {}, {}, {}});
    const arma::uvec own = places(gap.missing);
    gap.conditional_covariance = precision(gap.missing, own);
    log_determinants(gap.rows).fill(invert_small(gap.conditional_covariance) -
                                    missing.size() * std::log(2 * std::numbers::pi));
    const arma::mat of_rows = pulls(own, sequence(rows.size()) + done);
    const arma::mat of_means = weights.rows(gap.missing);
    gap.of_means = gap.conditional_covariance * of_means;
    gap.of_rows = gap.conditional_covariance * of_rows;
    for (std::size_t i = 0; i < rows.size(); ++i, ++done) {
      for (std::size_t c = 0; c < of_means.n_cols; ++c) {
        block.scores(run.a + c, rows[i]) += arma::accu((of_rows.col(i) - of_means.col(c)) %
                                                       (gap.of_rows.col(i) - gap.of_means.col(c))) /
                                            2;
      }
    }
  }
  return log_determinants;
}

/// Turns log π − ½ (squared distance) into log π t(x), apart from −½ log |2πΣ|.
void give_heavy_tails(const Densities& densities, const RowsByGaps& patterns,
                      MixtureScores& block) {
  const double degrees = *densities.degrees;
  arma::vec known(block.scores.n_cols, arma::fill::value(block.numbers.n_rows));
  for (const auto& [missing, rows] : patterns) known(arma::uvec(rows)) -= missing.size();
  block.precisions.set_size(arma::size(block.scores));
  int sign = 0;  // std::lgamma keeps its own in a global
  for (std::size_t i = 0; i < known.n_elem; ++i) {
    const double exponent = (degrees + known[i]) / 2;
    const double constant = lgamma_r(exponent, &sign) - lgamma_r(degrees / 2, &sign) -
                            known[i] / 2 * std::log(degrees / 2);
    for (std::size_t c = 0; c < block.scores.n_rows; ++c) {
      const double square = std::max(0.0, 2 * (densities.log_priors[c] - block.scores(c, i)));
      block.scores(c, i) =
          densities.log_priors[c] + constant - exponent * std::log1p(square / degrees);
      block.precisions(c, i) = 2 * exponent / (degrees + square);
    }
  }
}

}  // namespace

arma::uvec GapPattern::run() const {
  return sequence(of_means.n_cols) + covariance * of_means.n_cols;
}

arma::mat GapPattern::expected(const arma::mat& shares) const {
  return of_means * shares - of_rows.each_row() % arma::sum(shares, 0);
}

arma::mat MixtureScores::whole(const Densities& densities) const {
  if (!densities.is_linear() || numbers.n_rows == 0) return scores;
  return scores.each_row() - (densities.squares(0, numbers) + densities.log_determinants[0]) / 2;
}

arma::mat MixtureScores::completed(const arma::mat& posteriors) const {
  arma::mat result = numbers;
  for (const GapPattern& gap : gaps)
    result(gap.missing, gap.rows) += gap.expected(posteriors(gap.run(), gap.rows));
  return result;
}

MixtureScores::MixtureScores(const Densities& densities, arma::mat centered,
                             const LevelCounts& counts)
    : numbers(std::move(centered)) {
  const RowsByGaps patterns = zero_gaps(numbers);
  scores = densities.weights.t() * numbers;
  scores.each_col() += densities.bias;
  if (!densities.is_linear() || !patterns.empty()) {
    const std::size_t length = scores.n_rows / densities.factors.size();
    arma::mat log_determinants(densities.factors.size(), scores.n_cols);
    for (std::size_t g = 0; g < densities.factors.size(); ++g) {
      const arma::span run(g * length, (g + 1) * length - 1);
      log_determinants.row(g) = marginalize(densities, g, run, patterns, *this);
      if (densities.is_linear()) continue;
      scores.rows(run).each_row() -= densities.squares(g, numbers) / 2;
      log_determinants.row(g) += densities.log_determinants[g];
    }
    if (densities.degrees) give_heavy_tails(densities, patterns, *this);
    scores -= arma::repelem(log_determinants, length, 1) / 2;
  }
  counts.add_scores(densities.log_rates, scores);
}

}  // namespace semisup
