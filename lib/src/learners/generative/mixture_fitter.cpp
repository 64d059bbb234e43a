#include "learners/generative/mixture_fitter.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/memory.hpp"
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
  const bool per_class = options.covariance == Covariance::per_class;
  const std::size_t components = classes_ * options.components;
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
  options.shrinkage = options.shrinkage.value_or(d / (d + 4 * counted));
  MixtureFamily family{.components = components,
                       .covariances = covariances,
                       .covariance = options.covariance,
                       .covariance_rows = counted * *options.shrinkage / (1 - *options.shrinkage),
                       .variance = std::pow(statistics_.spread(), 2),
                       .mean_rows = *options.mean_shrinkage,
                       .multinomials = rows.parts.multinomials(),
                       .level_counts = level_counts,
                       .shares = rows.shares};
  if (rows.shares.empty() && options.fixed_priors)
    family.shares = arma::normalise(labeled_.counts, 1);
  if (options.tails == Tails::student && d > 0) {
    family.degrees = options.degrees;
    if (const double typical = typical_variance(sample()); typical > 0) family.variance = typical;
  }
  steps_.emplace(std::move(family),
                 ExpectationRule{classes_, weight, options.assignment == Assignment::hard}, rows,
                 labeled_, total_weight, context_);
}

Mixture MixtureFitter::supervised() const {
  Mixture mixture = maximization(labeled_, steps_->family());
  steps_->regular_densities(mixture);
  return mixture;
}

Ascent MixtureFitter::refined() const {
  const bool random_start = options_.init == Init::random || options_.components > 1;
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

/// In the mixture's coordinates, with 0 in the gaps.
arma::mat MixtureFitter::sample() const {
  arma::mat centered = rows_.numbers->sample().each_col() - statistics_.mean;
  centered.replace(arma::datum::nan, 0);
  return resampled(centered.rows(statistics_.varying()), rows_.numbers->sample_weights());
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
        arma::sort_index(arma::stable_sort_index(arma::repelem(keys, 1, options_.components)));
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
    if (options_.components == 1) return classes;
    mixture = split_classes(classes, steps_->regular_densities(classes), options_.components,
                            sample(), random, context_);
    rates = arma::repelem(arma::exp(classes.log_rates), options_.components, 1);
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

}  // namespace semisup
