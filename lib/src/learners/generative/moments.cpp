#include "learners/generative/moments.hpp"

#include <algorithm>

#include "numeric/posterior_sums_simd.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

void add_scatters(const arma::mat& numbers, const arma::mat& masses, bool diagonal,
                  Moments& moments) {
  const arma::mat squares = diagonal ? arma::square(numbers) : arma::mat();
  const arma::vec negligible = 1e-16 * arma::sum(masses, 0).t();
  for (std::size_t g = 0; g < moments.scatters.size(); ++g) {
    const std::size_t run = masses.n_rows / moments.scatters.size();
    const arma::vec weights = arma::sum(masses.rows(g * run, (g + 1) * run - 1), 0).t();
    if (diagonal) {
      moments.scatters[g].diag() += squares * weights;
      continue;
    }
    const arma::uvec members = arma::find(weights > negligible);
    moments.scatters[g] += weighted_scatter(numbers.cols(members), weights(members));
  }
}

/// Adds what the missing numbers are expected to be, to sums that took them for 0.
void add_gaps(const MixtureScores& block, const arma::mat& posteriors, const arma::mat& all_masses,
              Moments& moments) {
  for (auto gap = block.gaps.begin(); gap != block.gaps.end();) {
    const std::size_t g = gap->covariance;
    const arma::uvec run = gap->run();
    arma::mat& scatter = moments.scatters[g];
    arma::mat expected(arma::size(block.numbers));
    for (; gap != block.gaps.end() && gap->covariance == g; ++gap) {
      // The weighted sums of the expected values: over the components, and over the rows.
      const arma::mat masses = all_masses(run, gap->rows);
      const arma::mat by_row = gap->expected(masses);
      const arma::mat by_component =
          gap->of_means.each_row() % arma::sum(masses, 1).t() - gap->of_rows * masses.t();
      expected(gap->missing, gap->rows) = by_row;
      moments.sums(gap->missing, run) += by_component;
      scatter(gap->missing, gap->missing) +=
          arma::symmatu(by_component * gap->of_means.t() - by_row * gap->of_rows.t() +
                        arma::accu(posteriors(run, gap->rows)) * gap->conditional_covariance);
    }
    const arma::uvec rows = arma::find(arma::any(expected, 0));
    const arma::uvec lacking = arma::find(arma::any(expected, 1));
    const arma::mat cross = block.numbers.cols(rows) * expected(lacking, rows).eval().t();
    scatter.cols(lacking) += cross;
    scatter.rows(lacking) += cross.t();
  }
}

bool any_labeled(const RowSource& source, Block block) {
  return std::ranges::any_of(source.labels(block), [](int label) { return label >= 0; });
}

/// About how far single precision can move a row's score: the size of its terms, times ε.
double single_precision_error(const ColumnStatistics& statistics, const arma::mat& weights,
                              const arma::vec& bias) {
  const arma::vec spreads = arma::sqrt(statistics.variance);
  const arma::vec varying = spreads(statistics.varying());
  // Far inside the range of a float, no product overflows or vanishes.
  if (varying.empty() || varying.min() < 1e-10 || varying.max() > 1e10) return arma::datum::inf;
  const arma::vec sizes = arma::abs(weights).t() * spreads + arma::abs(bias);
  return std::numeric_limits<float>::epsilon() * (1 + sizes.max());
}

/// The same E-step in one fused kernel, for complete numbers and linear densities.
Moments linear_expectation(const RowSource& source, const Densities& densities,
                           ExpectationRule rule, const Context& context) {
  const ColumnStatistics& statistics = source.statistics(context);
  const std::size_t components = densities.bias.n_elem;
  arma::mat weights(statistics.mean.n_elem, components);
  weights.rows(statistics.varying()) = densities.weights;
  const double error = single_precision_error(statistics, weights, densities.bias);
  const PosteriorTask task{.dimensions = weights.n_rows,
                           .components = components,
                           .center = statistics.mean.memptr(),
                           .weights = weights.memptr(),
                           .bias = densities.bias.memptr(),
                           .per_class = components / rule.classes,
                           .unlabeled_weight = rule.unlabeled_weight,
                           .hard = rule.hard,
                           .single_precision = rule.single_precision && error < 1e-3};
  const auto add = [&](Block block, Moments& sum) {
    if (rule.unlabeled_weight == 0 && !any_labeled(source, block)) return;
    const arma::vec factors = source.weights(block);
    const std::optional<RowValues> stored = source.stored(block);
    const arma::mat made = stored ? arma::mat() : source.samples(block);
    sum.log_sum += add_posterior_sums(task, stored.value_or(made.memptr()), source.labels(block),
                                      factors.empty() ? nullptr : factors.memptr(),
                                      sum.counts.memptr(), sum.sums.memptr());
  };
  Moments moments =
      sum_moments(source, Moments::zero(weights.n_rows, components, 0, 0), context, add);
  if (task.single_precision) moments.log_sum -= error * arma::accu(moments.counts);
  moments.masses = moments.counts;
  moments.sums = arma::mat(moments.sums.rows(statistics.varying()));
  return moments;
}

}  // namespace

Moments Moments::zero(std::size_t dimensions, std::size_t components, std::size_t scatters,
                      std::size_t levels) {
  return {arma::vec(components), arma::vec(components), arma::mat(dimensions, components),
          std::vector(scatters, arma::mat(dimensions, dimensions)), arma::mat(components, levels)};
}

Moments Moments::zero(const Densities& densities, bool has_missing) {
  return zero(densities.weights.n_rows, densities.bias.n_elem,
              densities.is_linear() && !has_missing ? 0 : densities.factors.size(),
              densities.log_rates.n_cols);
}

void Moments::add(const Moments& other, double factor) {
  counts += factor * other.counts;
  masses += factor * other.masses;
  sums += factor * other.sums;
  for (std::size_t g = 0; g < scatters.size(); ++g) scatters[g] += factor * other.scatters[g];
  tallies += factor * other.tallies;
  log_sum += factor * other.log_sum;
}

Moments sum_moments(const RowSource& source, const Moments& zero, const Context& context,
                    const std::function<void(Block, Moments&)>& add) {
  Moments total = parallel_sum(context, Blocks{source.rows(), moment_block_rows}, zero, add);
  // One message for all the small parts: between machines, latency is what costs.
  arma::vec packed =
      arma::join_cols(total.counts, total.masses, total.sums.as_col(), arma::vec{total.log_sum});
  source.sum_up(packed);
  const std::size_t components = total.counts.n_elem;
  total.counts = packed.head(components);
  total.masses = packed.subvec(components, 2 * components - 1);
  std::copy_n(packed.begin() + 2 * components, total.sums.n_elem, total.sums.begin());
  total.log_sum = packed.back();
  for (arma::mat& scatter : total.scatters) source.sum_up(scatter);
  return total;
}

Moments assigned_moments(const MixtureRows& rows, const arma::mat& responsibilities,
                         std::size_t scatters, const Context& context) {
  const RowSource& source = *rows.numbers;
  const std::size_t classes = source.classes();
  const Moments zero = Moments::zero(source.statistics(context).varying().n_elem, classes, scatters,
                                     rows.parts.levels());
  const bool labeled_only = responsibilities.empty();
  return sum_moments(source, zero, context, [&](Block block, Moments& sum) {
    if (labeled_only && !any_labeled(source, block)) return;
    RowBlock part = rows.block(block, context);
    if (labeled_only) part = part.select(arma::find(part.labels >= 0));
    part.centered.replace(arma::datum::nan, 0);
    arma::mat shares(classes, part.labels.n_elem);
    for (std::size_t i = 0; i < shares.n_cols; ++i) {
      if (part.labels[i] >= 0) {
        shares(part.labels[i], i) = part.weights[i];
      } else {
        shares.col(i) = part.weights[i] * responsibilities.col(block.begin + i);
      }
    }
    sum.counts += arma::sum(shares, 1);
    sum.masses = sum.counts;
    sum.sums += part.centered * shares.t();
    add_scatters(part.centered, shares, false, sum);
    part.counts.add_tallies(shares, sum.tallies);
  });
}

void add_moments(const Densities& densities, const MixtureScores& block, const LevelCounts& counts,
                 const arma::mat& posteriors, Moments& moments) {
  const arma::mat masses =
      densities.degrees ? arma::mat(posteriors % block.precisions) : posteriors;
  moments.counts += arma::sum(posteriors, 1);
  moments.masses += arma::sum(masses, 1);
  moments.sums += block.numbers * masses.t();
  if (!densities.is_linear()) add_scatters(block.numbers, masses, densities.diagonal, moments);
  add_gaps(block, posteriors, masses, moments);
  counts.add_tallies(posteriors, moments.tallies);
}

arma::mat class_posteriors(const arma::mat& scores, std::size_t classes) {
  const arma::mat posteriors = softmax(scores);
  return arma::reshape(
      arma::sum(arma::reshape(posteriors, scores.n_rows / classes, classes * scores.n_cols), 0),
      classes, scores.n_cols);
}

void impose_labels(arma::mat& scores, const arma::Col<int>& labels, std::size_t classes) {
  const std::size_t per_class = scores.n_rows / classes;
  for (std::size_t i = 0; i < scores.n_cols; ++i) {
    for (std::size_t c = 0; labels[i] >= 0 && c < scores.n_rows; ++c) {
      if (std::cmp_not_equal(c / per_class, labels[i])) scores(c, i) = -arma::datum::inf;
    }
  }
}

void expectation(RowBlock rows, const Densities& densities, ExpectationRule rule,
                 Moments& moments) {
  if (rule.unlabeled_weight == 0) rows = rows.select(arma::find(rows.labels >= 0));
  rows.weights(arma::find(rows.labels < 0)) *= rule.unlabeled_weight;
  MixtureScores block(densities, std::move(rows.centered), rows.counts);
  arma::mat& scores = block.scores;
  impose_labels(scores, rows.labels, rule.classes);
  for (std::size_t i = 0; rule.hard && i < scores.n_cols; ++i) {
    const std::size_t best = scores.col(i).index_max();
    for (std::size_t c = 0; c < scores.n_rows; ++c) {
      if (c != best) scores(c, i) = -arma::datum::inf;
    }
  }
  moments.log_sum += arma::dot(rows.weights, softmax_in_place(scores));
  scores.each_row() %= rows.weights.t();
  add_moments(densities, block, rows.counts, scores, moments);
}

Moments expectation(const MixtureRows& rows, const Densities& densities, ExpectationRule rule,
                    const Context& context) {
  const RowSource& source = *rows.numbers;
  if (densities.is_linear() && !source.has_missing() && rows.parts.levels() == 0) {
    return linear_expectation(source, densities, rule, context);
  }
  return sum_moments(source, Moments::zero(densities, source.has_missing()), context,
                     [&](Block block, Moments& sum) {
                       if (rule.unlabeled_weight > 0 || any_labeled(source, block))
                         expectation(rows.block(block, context), densities, rule, sum);
                     });
}

}  // namespace semisup
