#include "learners/generative/mixture_fitter.hpp"

#include <cmath>

#include "core/cache.hpp"
#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/remark.hpp"
#include "learners/generative/acceleration.hpp"
#include "learners/generative/expectation_maximization.hpp"
#include "learners/generative/starts.hpp"

namespace semisup {
namespace {

/// The median row's squared distance from the medians, for one number. Outliers cannot inflate it.
double typical_variance(const arma::mat& sample) {
  return arma::median(
      arma::mean(arma::square(sample.each_col() - arma::median(sample, 1)), 0).as_col());
}

arma::mat with_expected_gaps(const arma::mat& numbers, const arma::vec& weights,
                             const Context& context) {
  const MixtureRows rows{MixtureParts(numbers.n_rows),
                         std::make_shared<ProblemRows>(
                             numbers, Labels(std::vector<Label>(numbers.n_cols, 0), 1), weights)};
  const ColumnStatistics& statistics = rows.numbers->statistics(context);
  const arma::uvec varying = statistics.varying();
  arma::mat result = arma::repmat(statistics.mean, 1, numbers.n_cols);
  if (varying.empty()) return result;
  // The sphere counts as one row, and more where the rows are few for the regressions.
  const double share = varying.n_elem / rows.total_weight();
  const double prior = 1 / rows.total_weight() + share * share / 4;
  GaussianEmOptions options{.shrinkage = prior / (1 + prior),
                            .unlabeled_weight = 1,
                            .tolerance = 1e-3,
                            .max_iterations = 5};
  const MixtureFitter fitter(options, rows, context);
  result.rows(varying) += fitter.model_of(fitter.refined().mixture)->coordinates(numbers);
  return result;
}

}  // namespace

MixtureFitter::MixtureFitter(GaussianEmOptions& options, const MixtureRows& rows,
                             const Context& context)
    : options_(options),
      rows_(rows),
      context_(context),
      statistics_(rows.numbers->statistics(context)),
      classes_(rows.numbers->classes()) {
  const double d = statistics_.varying().n_elem;
  const arma::rowvec level_counts = prior_level_counts(rows);
  if (d == 0 && arma::accu(level_counts > 0) <= rows.parts.multinomials().size()) {
    fail("every feature is constant, so nothing tells the classes apart");
  }
  const bool per_class = is_per_class(options.covariance);
  const std::size_t components = classes_ * *options.components;
  // Without labels, each cluster stands where a class would.
  const std::size_t covariances = !per_class ? 1 : classes_ > 1 ? classes_ : components;
  const double sums = 8 * ((d * covariances + components) * d + components * rows.parts.levels());
  context_ = within_memory(context, 6 * sums, 2 * sums + 8.0 * 1024 * components, "the mixture",
                           "use fewer components, or " + option("represent", "pca"));
  labeled_ = assigned_moments(rows, {}, per_class ? classes_ : 1, context_);

  const double labels = arma::accu(labeled_.counts);
  const double weight = *options.unlabeled_weight;
  const double total_weight = labels + weight * (rows.total_weight() - labels);
  // The noise in a mean grows with its length, and EM would take it for a difference of classes.
  // Outliers may drag the center far from all classes, so it is no guide for Student's t.
  const bool shrinks_means = !options.shrinkage && !options.safe &&
                             options.tails == Tails::gaussian && total_weight > labels * (1 + 1e-9);
  options.mean_shrinkage = options.mean_shrinkage.value_or(shrinks_means ? d / (d + 16) : 0);
  // The safe mode keeps the prior of the supervised fit that it is held against.
  const double counted = options.safe ? labels : total_weight;
  if (options.covariance_prior == CovariancePrior::automatic)
    options.covariance_prior = CovariancePrior::weak;
  options.shrinkage = options.shrinkage.value_or(
      options.covariance_prior == CovariancePrior::strong ? 2.0 / 3 : d / (d + 4 * counted));
  MixtureFamily family{.components = components,
                       .covariances = covariances,
                       .covariance = options.covariance,
                       .covariance_rows = counted * *options.shrinkage / (1 - *options.shrinkage),
                       .variance = std::pow(statistics_.spread(), 2),
                       .mean_rows = *options.mean_shrinkage,
                       .multinomials = rows.parts.multinomials(),
                       .level_counts = level_counts,
                       .shares = rows.shares,
                       .known_shares = !rows.shares.empty()};
  if (rows.shares.empty() && options.fixed_priors)
    family.shares = arma::normalise(labeled_.counts, 1);
  if (options.tails == Tails::student && d > 0) {
    family.degrees = options.degrees;
    if (const double typical = typical_variance(sample()); typical > 0) family.variance = typical;
  }
  std::optional<arma::mat> scatter;
  if (covariances == 1 && !family.degrees) scatter = weighted_scatter(weight);
  family.target = family.variance * arma::eye(d, d);
  if (options.covariance_prior == CovariancePrior::total) {
    // A trace of the sphere keeps it regular where a column follows from the others.
    family.target = 1e-4 * family.target +
                    (options.safe ? total_covariance(0, {}) : total_covariance(weight, scatter));
  }
  steps_.emplace(std::move(family),
                 ExpectationRule{classes_, weight, options.assignment == Assignment::hard}, rows,
                 std::move(scatter), total_weight, context_);
}

/// Σ x xᵀ, with 0 in the gaps.
arma::mat MixtureFitter::weighted_scatter(double unlabeled_weight) const {
  arma::mat sum(labeled_.sums.n_rows, labeled_.sums.n_rows);
  for (const arma::mat& own : labeled_.scatters) sum += (1 - unlabeled_weight) * own;
  if (unlabeled_weight > 0) sum += unlabeled_weight * rows_.scatter(context_);
  return sum;
}

/// Of the rows as they count. `scatter` is theirs, if it is at hand.
arma::mat MixtureFitter::total_covariance(double unlabeled_weight,
                                          const std::optional<arma::mat>& scatter) const {
  if (!rows_.numbers->has_missing()) {
    return (scatter ? *scatter : weighted_scatter(unlabeled_weight)) /
           std::lerp(arma::accu(labeled_.counts), rows_.total_weight(), unlabeled_weight);
  }
  // Gaps at the center would hide the narrow directions.
  const MixtureRows few = completed(rows_.thinned(context_, trial_rows), context_);
  const Block all{0, few.numbers->rows()};
  arma::vec weights = few.numbers->weights_or_ones(all);
  weights(arma::find(arma::Col<int>(few.numbers->labels(all)) < 0)) *= unlabeled_weight;
  const arma::mat centered = few.all_numbers().each_col() - statistics_.mean;
  return semisup::weighted_scatter(centered.rows(statistics_.varying()),
                                   arma::normalise(weights, 1));
}

Ascent MixtureFitter::solved() const {
  if (options_.unlabeled_weight != 0.0 || options_.components != 1U ||
      options_.init == Init::random || rows_.numbers->has_missing() || steps_->family().degrees) {
    return refined();
  }
  Mixture mixture = maximization(labeled_, steps_->family());
  steps_->regular_densities(mixture);
  return {std::move(mixture), {}, true};
}

Ascent MixtureFitter::refined() const {
  const bool random_start = options_.init == Init::random || options_.components != 1U;
  Ascent best = ascend({start(0)});
  for (std::size_t attempt = 1; random_start && attempt <= options_.restarts; ++attempt) {
    Ascent other = ascend({start(attempt)});
    // The same maximum, reached again, must not win by rounding.
    const double margin = 1e-12 * std::abs(best.objective.back());
    if (other.objective.back() > best.objective.back() + margin) best = std::move(other);
  }
  return best;
}

Ascent MixtureFitter::refined(const arma::mat& responsibilities) const {
  const std::size_t scatters = steps_->has_fixed_scatter() ? 0 : labeled_.scatters.size();
  return ascend(steps_->maximization(
      assigned_moments(rows_, *options_.unlabeled_weight * responsibilities, scatters, context_)));
}

/// Of the rows that count, in the mixture's coordinates and with 0 in the gaps.
arma::mat MixtureFitter::sample() const {
  const auto in_coordinates = [&](const arma::mat& numbers, const arma::vec& weights) {
    arma::mat centered = numbers.each_col() - statistics_.mean;
    return resampled(centered.replace(arma::datum::nan, 0).rows(statistics_.varying()), weights);
  };
  if (options_.unlabeled_weight == 0.0) {
    const MixtureRows few = rows_.thinned(context_);
    const Block all{0, few.numbers->rows()};
    const arma::uvec labeled = arma::find(arma::Col<int>(few.numbers->labels(all)) >= 0);
    return in_coordinates(few.all_numbers().cols(labeled),
                          few.numbers->weights_or_ones(all)(labeled));
  }
  return in_coordinates(rows_.numbers->sample(), rows_.numbers->sample_weights());
}

Mixture MixtureFitter::start(std::size_t attempt) const {
  Random random(context_.seed, fmt::format("em start {}", attempt));
  const MixtureFamily& family = steps_->family();
  const std::size_t components = family.components;
  Mixture mixture;
  arma::mat rates;
  if (options_.init == Init::random) {
    mixture = random_mixture(components, family.covariances, sample(), random, context_);
    // The classes take the clusters in an order that owes nothing to their numbers.
    const arma::rowvec keys = arma::sum(arma::square(labeled_.sums), 0);
    const arma::uvec places =
        arma::sort_index(arma::stable_sort_index(arma::repelem(keys, 1, *options_.components)));
    mixture.means = mixture.means.cols(places).eval();
    rates = arma::repmat(family.level_counts, components, 1);
  } else {
    Mixture classes = maximization(labeled_, family);
    if (!steps_->densities_if_regular(classes)) {
      // The labels alone are too few, but all the rows together may be enough.
      MixtureFamily shrunk = family;
      shrunk.covariance_rows = 1;
      classes = maximization(labeled_, shrunk);
    }
    if (options_.components == 1U) return classes;
    mixture = split_classes(classes, steps_->regular_densities(classes), *options_.components,
                            sample(), random, context_);
    rates = arma::repelem(arma::exp(classes.log_rates), *options_.components, 1);
  }
  // Noise sets apart the components that the numbers do not.
  if (!rates.empty())
    mixture.log_rates =
        log_rates_of(rates % arma::exp(random.normal(components, rates.n_cols) / 4), family);
  mixture.degrees = family.degrees;
  impose_shares(mixture, family.shares);
  return mixture;
}

Ascent MixtureFitter::ascend(MixtureSteps::Estimate start) const {
  const StoppingRule rule{options_.tolerance, options_.max_iterations};
  auto [last, course] = options_.accelerate && options_.assignment == Assignment::soft
                            ? expectation_maximization(AcceleratedSteps(*steps_, rule),
                                                       std::move(start), rule, context_)
                            : expectation_maximization(*steps_, std::move(start), rule, context_);
  return {steps_->mixture_of(std::move(last.estimate)), std::move(course.trace), course.converged};
}

std::shared_ptr<const MixtureModel> MixtureFitter::model_of(Mixture mixture) const {
  const arma::mat votes =
      arma::repelem(arma::eye(classes_, classes_), 1, mixture.components() / classes_);
  return std::make_shared<MixtureModel>(rows_.parts, statistics_.mean, statistics_.varying(),
                                        std::move(mixture), votes);
}

MixtureRows completed(const MixtureRows& rows, const Context& context) {
  if (!rows.numbers->has_missing()) return rows;
  const arma::mat numbers = rows.all_numbers();
  const arma::vec weights = rows.numbers->weights({0, numbers.n_cols});
  return rows.with_numbers(
      *cached<arma::mat>(context, fmt::format("completed {} {}", hash(numbers), hash(weights)),
                         [&] { return with_expected_gaps(numbers, weights, quiet(context)); }));
}

}  // namespace semisup
