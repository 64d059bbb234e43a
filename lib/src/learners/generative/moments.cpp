#include "learners/generative/moments.hpp"

#include "numeric/posterior_sums_simd.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// Long enough to repay the kernel's setup, which is about the work of a few rows.
constexpr std::size_t moment_block_rows = 1024;

Moments zero_moments(std::size_t dimensions, std::size_t components, std::size_t scatters) {
  return {arma::vec(components), arma::mat(dimensions, components),
          std::vector(scatters, arma::mat(dimensions, dimensions))};
}

arma::vec weights_of(const RowSource& source, Block block) {
  const arma::vec weights = source.weights(block);
  return weights.empty() ? arma::ones(block.size()) : weights;
}

template <class Add>
Moments sum_moments(const RowSource& source, const Moments& zero, const Context& context,
                    const Add& add) {
  Moments total = parallel_sum(context, Blocks{source.rows(), moment_block_rows}, zero, add);
  // One message for all the small parts: between machines, latency is what costs.
  arma::vec packed = arma::join_cols(total.counts, total.sums.as_col(), arma::vec{total.log_sum});
  source.team().sum({packed.memptr(), packed.n_elem});
  total.counts = packed.head(total.counts.n_elem);
  std::copy_n(packed.begin() + total.counts.n_elem, total.sums.n_elem, total.sums.begin());
  total.log_sum = packed.back();
  for (arma::mat& scatter : total.scatters) source.team().sum({scatter.memptr(), scatter.n_elem});
  return total;
}

arma::mat centered_varying(const arma::mat& samples, const ColumnStatistics& statistics) {
  const arma::mat centered = samples.each_col() - statistics.mean;
  return centered.rows(statistics.varying());
}

void add_weighted(const arma::mat& centered, const arma::mat& posteriors, Moments& moments) {
  moments.counts += arma::sum(posteriors, 1);
  moments.sums += centered * posteriors.t();
  const std::size_t run = posteriors.n_rows / moments.scatters.size();
  for (std::size_t g = 0; g < moments.scatters.size(); ++g) {
    const arma::rowvec weights = arma::sum(posteriors.rows(g * run, (g + 1) * run - 1), 0);
    const arma::uvec members = arma::find(weights);
    arma::mat scaled = centered.cols(members);
    scaled.each_row() %= arma::sqrt(weights.cols(members));
    moments.scatters[g] += scaled * scaled.t();
  }
}

Moments linear_expectation(const RowSource& source, const Densities& densities,
                           double unlabeled_weight, bool hard, const Context& context) {
  const ColumnStatistics& statistics = source.statistics(context);
  const std::size_t components = densities.bias.n_elem;
  arma::mat weights(statistics.mean.n_elem, components);
  weights.rows(statistics.varying()) = densities.weights;
  const PosteriorTask task{.dimensions = weights.n_rows,
                           .components = components,
                           .per_class = components / source.classes(),
                           .center = statistics.mean.memptr(),
                           .weights = weights.memptr(),
                           .bias = densities.bias.memptr(),
                           .unlabeled_weight = unlabeled_weight,
                           .hard = hard};
  Moments moments = sum_moments(
      source, zero_moments(weights.n_rows, components, 0), context, [&](Block block, Moments& sum) {
        const arma::vec factors = source.weights(block);
        sum.log_sum += add_posterior_sums(
            task, source.samples(block).memptr(), source.labels(block),
            factors.empty() ? nullptr : factors.memptr(), sum.counts.memptr(), sum.sums.memptr());
      });
  moments.sums = arma::mat(moments.sums.rows(statistics.varying()));
  return moments;
}

Moments quadratic_expectation(const RowSource& source, const Densities& densities,
                              double unlabeled_weight, bool hard, const Context& context) {
  const ColumnStatistics& statistics = source.statistics(context);
  const std::size_t components = densities.bias.n_elem;
  const std::size_t per_class = components / source.classes();
  const Moments zero = zero_moments(densities.weights.n_rows, components, densities.factors.size());
  return sum_moments(source, zero, context, [&](Block block, Moments& sum) {
    const arma::mat centered = centered_varying(source.samples(block), statistics);
    const std::vector<int> labels = source.labels(block);
    arma::mat scores = densities.scores(centered);
    arma::rowvec weights = weights_of(source, block).t();
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (labels[i] < 0) weights[i] *= unlabeled_weight;
      for (std::size_t c = 0; labels[i] >= 0 && c < components; ++c) {
        if (std::cmp_not_equal(c / per_class, labels[i])) scores(c, i) = -arma::datum::inf;
      }
      if (!hard) continue;
      const std::size_t best = scores.col(i).index_max();
      for (std::size_t c = 0; c < components; ++c) {
        if (c != best) scores(c, i) = -arma::datum::inf;
      }
    }
    sum.log_sum += arma::dot(weights, softmax_in_place(scores));
    add_weighted(centered, scores.each_row() % weights, sum);
  });
}

}  // namespace

Moments& Moments::operator+=(const Moments& other) {
  counts += other.counts;
  sums += other.sums;
  for (std::size_t g = 0; g < scatters.size(); ++g) scatters[g] += other.scatters[g];
  log_sum += other.log_sum;
  return *this;
}

Moments labeled_moments(const RowSource& source, bool scatter_per_class, const Context& context) {
  const ColumnStatistics& statistics = source.statistics(context);
  const std::size_t classes = source.classes();
  const Moments zero =
      zero_moments(statistics.varying().n_elem, classes, scatter_per_class ? classes : 1);
  return sum_moments(source, zero, context, [&](Block block, Moments& sum) {
    const arma::Col<int> labels(source.labels(block));
    const arma::uvec labeled = arma::find(labels >= 0);
    if (labeled.empty()) return;
    arma::mat targets(classes, labeled.n_elem);
    const arma::vec weights = weights_of(source, block);
    for (std::size_t i = 0; i < labeled.n_elem; ++i)
      targets(labels[labeled[i]], i) = weights[labeled[i]];
    const arma::mat samples = source.samples(block);
    add_weighted(centered_varying(samples.cols(labeled), statistics), targets, sum);
  });
}

Moments expectation(const RowSource& source, const Densities& densities, double unlabeled_weight,
                    bool hard, const Context& context) {
  const auto pass = densities.is_shared() ? linear_expectation : quadratic_expectation;
  return pass(source, densities, unlabeled_weight, hard, context);
}

}  // namespace semisup
