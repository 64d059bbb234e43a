#pragma once

#include <limits>
#include <semisup/summary.hpp>
#include <vector>

// The values are scores on n splits of one data set. Their mean has the variance
//
//     (1/n + overlap) s² + rows.variance,
//
// of which more splits shrink only the first term. Each split draws k of the same N rows, to label
// them or to hold them out. The rows are enough for only N / k independent draws, so `overlap` is
// k / N, much as in Nadeau and Bengio's correction. For independent values it is 0.

namespace semisup {

/// What the mean owes to the rows that happened to be scored.
struct RowChance {
  double variance = 0;
  double freedom = std::numeric_limits<double>::infinity();
};

/// Student's 95% interval.
Estimate mean_interval(const std::vector<double>& values, double overlap = 0, RowChance rows = {});

/// The interval of a share, widened to hold Clopper and Pearson's 95% interval for so many trials.
/// What is NaN stays so.
Estimate at_least_binomial(Estimate share, double trials);

/// The two-sided t test that the differences have mean 0; NaN for fewer than two. If all are the
/// same, t is undefined, and the sign test answers instead.
double paired_p_value(const std::vector<double>& differences, double overlap = 0,
                      RowChance rows = {});

/// Holm's step-down correction. A NaN is not a test: it stays, and is not counted.
std::vector<double> holm_adjusted(const std::vector<double>& p_values);

struct SignedRanks {
  /// Hodges and Lehmann's estimate. A 95% interval takes six differences.
  Estimate shift;
  double p_value = 1;
};

/// Wilcoxon's two-sided test, which leaves zeros out. It is exact for up to 50 differences, tied
/// or not, and takes the normal approximation for more.
SignedRanks signed_rank_test(const std::vector<double>& differences);

struct Ranking {
  /// 1 is best. Ties share the mean of their ranks.
  std::vector<double> mean_ranks;
  /// Friedman's test, corrected for ties, that all methods rank alike.
  double p_value = 1;
  /// Otherwise there were too many rankings to count, and it is from the χ² distribution.
  bool exact = true;
};

/// Takes one list for each data set, with one score for each method; higher is better.
Ranking rank_methods(const std::vector<std::vector<double>>& scores);

}  // namespace semisup
