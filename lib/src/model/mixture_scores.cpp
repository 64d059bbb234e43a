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

  for (const auto& [missing, rows] : patterns) {
    GapPattern gap{arma::uvec(missing), arma::uvec(rows), g, {}, {}, {}};
    const arma::mat columns = precision.cols(places(gap.missing));
    arma::mat factor;
    arma::mat root;  // root · rootᵀ = P_mm⁻¹
    if (!arma::chol(factor, arma::symmatu(columns.rows(gap.missing))) ||
        !arma::inv(root, arma::trimatu(factor))) {
      fail<NumericalError>("the covariance of the missing values is singular; raise shrinkage");
    }
    const arma::mat of_rows = root.t() * (columns.t() * block.numbers.cols(gap.rows));
    const arma::mat of_means = root.t() * weights.rows(gap.missing);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t c = 0; c < of_means.n_cols; ++c) {
        block.scores(run.a + c, rows[i]) +=
            arma::accu(arma::square(of_rows.col(i) - of_means.col(c))) / 2;
      }
    }
    log_determinants(gap.rows).fill(2 * arma::accu(arma::log(factor.diag())) -
                                    missing.size() * std::log(2 * std::numbers::pi));
    gap.conditional_covariance = root * root.t();
    gap.of_means = root * of_means;
    gap.of_rows = root * of_rows;
    block.gaps.push_back(std::move(gap));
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

MixtureScores::MixtureScores(const Densities& densities, arma::mat centered,
                             const arma::sp_mat& counts)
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
  for (std::size_t i = 0; i < counts.n_cols; ++i) {
    double* const of_row = scores.colptr(i);
    for_each_entry(counts, i, [&](std::size_t level, double count) {
      const double* const log_rates = densities.log_rates.colptr(level);
      for (std::size_t c = 0; c < scores.n_rows; ++c) of_row[c] += count * log_rates[c];
    });
  }
}

}  // namespace semisup
