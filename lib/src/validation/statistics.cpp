#include "validation/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

namespace semisup {
namespace {

/// Scores that differ by less differ only by rounding.
constexpr double score_resolution = 1e-12;
constexpr std::size_t most_exact_signs = 50;

double sample_mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

struct StandardError {
  double size;
  double freedom;
};

/// The degrees of freedom are Satterthwaite's, but no more than the rows have: the splits are
/// drawn from the same rows.
StandardError error_of_mean(const std::vector<double>& values, double overlap, RowChance rows) {
  const double mean = sample_mean(values);
  const double freedom = values.size() - 1.0;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double of_splits = squares / freedom * (1.0 / values.size() + overlap);
  const double both = of_splits + rows.variance;
  if (rows.variance == 0) return {std::sqrt(both), std::min(freedom, rows.freedom)};
  const double blur =
      of_splits * of_splits / freedom + rows.variance * rows.variance / rows.freedom;
  return {std::sqrt(both), std::min(both * both / blur, rows.freedom)};
}

/// Twice each value's rank from the lowest, which is whole even if ties share their ranks.
std::vector<int> doubled_ranks(const std::vector<double>& values) {
  std::vector<int> ranks;
  for (const double value : values) {
    int& rank = ranks.emplace_back(values.size() + 1);
    for (const double other : values) {
      rank += (other < value - score_resolution) - (other > value + score_resolution);
    }
  }
  return ranks;
}

/// The chance that the ranks which get a plus sign by the toss of a coin sum to at most 0, 1, 2, …
std::vector<double> signed_rank_distribution(const std::vector<int>& ranks) {
  std::vector<double> chances{1};
  for (const int rank : ranks) {
    chances.resize(chances.size() + rank);
    for (std::size_t sum = chances.size(); sum-- > 0;) {
      chances[sum] = (chances[sum] + (std::cmp_less(sum, rank) ? 0 : chances[sum - rank])) / 2;
    }
  }
  std::partial_sum(chances.begin(), chances.end(), chances.begin());
  return chances;
}

double signed_rank_p_value(std::vector<double> differences) {
  std::erase_if(differences, [](double it) { return std::abs(it) <= score_resolution; });
  std::vector<double> sizes(differences.size());
  std::ranges::transform(differences, sizes.begin(), [](double it) { return std::abs(it); });
  const std::vector<int> ranks = doubled_ranks(sizes);
  double above = 0, total = 0, squares = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    above += differences[i] > 0 ? ranks[i] : 0;
    total += ranks[i];
    squares += 1.0 * ranks[i] * ranks[i];
  }
  const double lesser = std::min(above, total - above);
  const double tail = ranks.size() <= most_exact_signs
                          ? signed_rank_distribution(ranks)[std::lround(lesser)]
                          : cdf(boost::math::normal(total / 2, std::sqrt(squares) / 2), lesser);
  return std::min(1.0, 2 * tail);
}

/// The median of the means of all pairs, and the shifts that the test would not reject.
Estimate hodges_lehmann(const std::vector<double>& values) {
  std::vector<double> means;
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) means.push_back((values[i] + values[j]) / 2);
  }
  std::ranges::sort(means);
  const std::size_t count = means.size();
  const double median = (means[(count - 1) / 2] + means[count / 2]) / 2;
  std::size_t outer = 0;
  if (values.size() <= most_exact_signs) {
    std::vector<int> ranks(values.size());
    std::iota(ranks.begin(), ranks.end(), 1);
    const std::vector<double> chances = signed_rank_distribution(ranks);
    outer = std::ranges::lower_bound(chances, 0.025) - chances.begin();
  } else {
    const double deviation = std::sqrt(count * (2.0 * values.size() + 1) / 12);
    outer = std::lround(quantile(boost::math::normal(count / 2.0, deviation), 0.025));
  }
  if (outer == 0) return {.value = median};
  return {median, means[outer - 1], means[count - outer]};
}

double sum_of_squares(const std::vector<int>& values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

/// The chance of rank sums at least as far apart as `observed`, if each data set's ranks were dealt
/// to the methods at random. Unset if there are too many ways to count.
std::optional<double> exact_friedman(std::vector<std::vector<int>> ranks, double observed) {
  constexpr std::size_t most_steps = 1'000'000;
  constexpr std::size_t most_orders = 40'320;  // of eight methods
  std::size_t steps = 0;
  // The methods are alike by chance, so the sums are kept in order of size.
  std::map<std::vector<int>, double> chances{{ranks.back(), 1}};
  ranks.pop_back();
  for (std::vector<int>& dealt : ranks) {
    std::ranges::sort(dealt);
    std::vector<std::vector<int>> orders;
    do {
      if (steps += chances.size(); steps > most_steps || orders.size() == most_orders) return {};
      orders.push_back(dealt);
    } while (std::ranges::next_permutation(dealt).found);
    std::map<std::vector<int>, double> next;
    for (const auto& [sums, chance] : chances) {
      for (const std::vector<int>& order : orders) {
        std::ranges::transform(sums, order, dealt.begin(), std::plus{});
        std::ranges::sort(dealt);
        next[dealt] += chance / orders.size();
      }
    }
    chances = std::move(next);
  }
  double tail = 0;
  for (const auto& [sums, chance] : chances) tail += sum_of_squares(sums) >= observed ? chance : 0;
  return std::min(tail, 1.0);
}

}  // namespace

Estimate mean_interval(const std::vector<double>& values, double overlap, RowChance rows) {
  if (values.empty()) return {};
  const double mean = sample_mean(values);
  if (values.size() == 1 || rows.freedom < 1) return {.value = mean};
  const auto [error, freedom] = error_of_mean(values, overlap, rows);
  const double half = quantile(boost::math::students_t(freedom), 0.975) * error;
  return {mean, mean - half, mean + half};
}

Estimate at_least_binomial(Estimate share, double trials) {
  if (std::isnan(share.low)) return share;
  const double hits = share.value * trials;
  const double misses = trials - hits;
  const double low = hits > score_resolution ? boost::math::ibeta_inv(hits, misses + 1, 0.025) : 0;
  const double high =
      misses > score_resolution ? boost::math::ibeta_inv(hits + 1, misses, 0.975) : 1;
  return {share.value, std::min(share.low, low), std::max(share.high, high)};
}

double paired_p_value(const std::vector<double>& differences, double overlap, RowChance rows) {
  if (differences.size() < 2 || rows.freedom < 1) return std::numeric_limits<double>::quiet_NaN();
  const double size = std::abs(sample_mean(differences));
  const auto [error, freedom] = error_of_mean(differences, overlap, rows);
  if (error < score_resolution) {
    // Overlapping folds are worth only 1 / (1/n + overlap) independent ones.
    const double signs = 1 / (1.0 / differences.size() + overlap);
    return size < score_resolution ? 1 : std::min(1.0, std::exp2(1 - signs));
  }
  return 2 * cdf(complement(boost::math::students_t(freedom), size / error));
}

std::vector<double> holm_adjusted(const std::vector<double>& p_values) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p_values.size(); ++i) {
    if (!std::isnan(p_values[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> adjusted = p_values;
  double floor = 0;
  for (std::size_t step = 0; step < order.size(); ++step) {
    floor = std::clamp((order.size() - step) * p_values[order[step]], floor, 1.0);
    adjusted[order[step]] = floor;
  }
  return adjusted;
}

SignedRanks signed_rank_test(const std::vector<double>& differences) {
  return {hodges_lehmann(differences), signed_rank_p_value(differences)};
}

Ranking rank_methods(const std::vector<std::vector<double>>& scores) {
  const int methods = scores.front().size();
  // Each is twice the distance of a rank from the middle one, so above 0 is better.
  std::vector<std::vector<int>> leads;
  std::vector<int> sums(methods);
  double spread = 0;
  for (const std::vector<double>& on_data : scores) {
    std::vector<int>& lead = leads.emplace_back(doubled_ranks(on_data));
    for (int m = 0; m < methods; ++m) sums[m] += lead[m] -= methods + 1;
    spread += sum_of_squares(lead);
  }
  Ranking ranking;
  const double count = scores.size();
  for (const int sum : sums)
    ranking.mean_ranks.push_back(((methods + 1) * count - sum) / 2 / count);
  if (spread == 0) return ranking;
  const std::optional<double> exact = exact_friedman(leads, sum_of_squares(sums));
  ranking.exact = exact.has_value();
  // χ² = (k − 1) Σ_m (R_m − n r̄)² / Σ (r − r̄)², where R_m is method m's sum of ranks.
  const double statistic = (methods - 1) * sum_of_squares(sums) / spread;
  ranking.p_value =
      exact ? *exact : cdf(complement(boost::math::chi_squared(methods - 1), statistic));
  return ranking;
}

}  // namespace semisup
