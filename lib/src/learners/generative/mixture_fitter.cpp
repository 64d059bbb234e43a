#include "learners/generative/mixture_fitter.hpp"

#include <cmath>

#include "core/agreement.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/remark.hpp"
#include "learners/generative/extrapolation.hpp"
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
      varying_(statistics_.varying()),
      classes_(rows.numbers->classes()) {
  const double d = varying_.n_elem;
  const arma::rowvec level_counts = prior_level_counts(rows);
  if (d == 0 && arma::accu(level_counts > 0) <= rows.parts.multinomials().size()) {
    fail("every feature is constant, so nothing tells the classes apart");
  }
  const double components = 1.0 * classes_ * options.components;
  const double sums = 8 * ((d * covariances() + components) * d + components * rows.parts.levels());
  context_ = within_memory(context, 6 * sums, 2 * sums + 8 * 1024 * components, "the mixture",
                           "use fewer components, or " + option("represent", "pca"));
  labeled_ = labeled_moments(rows, options.covariance == Covariance::per_class, context_);

  const double labels = arma::accu(labeled_.counts);
  const double weight = *options.unlabeled_weight;
  total_weight_ = labels + weight * (rows.total_weight() - labels);
  // The noise in a mean grows with its length, and EM would take it for a difference of classes.
  // Outliers may drag the center far from all classes, so it is no guide for Student's t.
  const bool shrinks_means = !options.shrinkage && !options.safe &&
                             options.tails == Tails::gaussian &&
                             total_weight_ > labels * (1 + 1e-9);
  options.mean_shrinkage = options.mean_shrinkage.value_or(shrinks_means ? d / (d + 16) : 0);
  // The safe mode keeps the prior of the supervised fit that it is held against.
  const double counted = options.safe ? labels : total_weight_;
  options.shrinkage = options.shrinkage.value_or(d / (d + 4 * counted));
  family_ = {.covariance = options.covariance,
             .covariance_rows = counted * *options.shrinkage / (1 - *options.shrinkage),
             .variance = std::pow(statistics_.spread(), 2),
             .mean_rows = *options.mean_shrinkage,
             .multinomials = rows.parts.multinomials(),
             .level_counts = level_counts,
             .shares = rows.shares};
  if (rows.shares.empty() && options.fixed_priors)
    family_.shares = arma::normalise(labeled_.counts, 1);
  if (options.tails == Tails::student && d > 0) {
    family_.degrees = options.degrees;
    if (const double typical = typical_variance(sample()); typical > 0) family_.variance = typical;
  }
  if (covariances() == 1 && !family_.degrees) {
    scatter_ = (1 - weight) * labeled_.scatters[0];
    if (weight > 0) *scatter_ += weight * rows.scatter(context);
  }
}

Mixture MixtureFitter::supervised() const {
  Mixture mixture = maximization(labeled_, family_);
  regular_densities(mixture);
  return mixture;
}

Ascent MixtureFitter::refined() const {
  const bool random_start = options_.init == Init::random || options_.components > 1;
  const std::optional<Densities> total = total_densities();
  Ascent best = ascend(start(0), total);
  for (std::size_t attempt = 1; random_start && attempt <= options_.restarts; ++attempt) {
    Ascent other = ascend(start(attempt), total);
    // The same maximum, reached again, must not win by rounding.
    const double margin = 1e-12 * std::abs(best.objective.back());
    if (other.objective.back() > best.objective.back() + margin) best = std::move(other);
  }
  return best;
}

ExpectationRule MixtureFitter::rule() const {
  return {classes_, *options_.unlabeled_weight, options_.assignment == Assignment::hard};
}

Moments MixtureFitter::completed(Moments moments) const {
  if (!scatter_) return moments;
  if (moments.scatters.empty()) {
    moments.scatters = {*scatter_};
  } else {
    moments.scatters[0] += *scatter_;
  }
  return moments;
}

/// Without labels, each cluster stands where a class would.
std::size_t MixtureFitter::covariances() const {
  if (options_.covariance != Covariance::per_class) return 1;
  return classes_ > 1 ? classes_ : options_.components;
}

/// In the mixture's coordinates, with 0 in the gaps.
arma::mat MixtureFitter::sample() const {
  arma::mat centered = rows_.numbers->sample().each_col() - statistics_.mean;
  centered.replace(arma::datum::nan, 0);
  return resampled(centered.rows(varying_), rows_.numbers->sample_weights());
}

/// Unset if some column is, to rounding, explained by the component and the other columns.
std::optional<Densities> MixtureFitter::densities_if_regular(const Mixture& mixture) const {
  auto densities = densities_of(mixture);
  const auto singular = [&](const arma::mat& factor) {
    return !factor.empty() &&
           arma::any(arma::square(factor.diag()) <= 1e-13 * statistics_.variance(varying_));
  };
  if (densities && std::ranges::any_of(densities->factors, singular)) densities.reset();
  return densities;
}

Densities MixtureFitter::regular_densities(const Mixture& mixture) const {
  if (auto densities = densities_if_regular(mixture)) return std::move(*densities);
  fail_singular();
}

void MixtureFitter::fail_singular() const {
  fail<NumericalError>(
      "the covariance is singular: there are too few rows, or a column follows from the others "
      "or from the class; raise shrinkage above {}",
      *options_.shrinkage);
}

Mixture MixtureFitter::start(std::size_t attempt) const {
  Random random(context_.seed, fmt::format("em start {}", attempt));
  const std::size_t components = classes_ * options_.components;
  Mixture mixture;
  arma::mat rates;
  if (options_.init == Init::random) {
    mixture = random_mixture(components, covariances(), sample(), random, context_);
    rates = arma::repmat(family_.level_counts, components, 1);
  } else {
    Mixture classes = maximization(labeled_, family_);
    if (!densities_if_regular(classes)) {
      // The labels alone are too few, but all the rows together may be enough.
      MixtureFamily shrunk = family_;
      shrunk.covariance_rows = 1;
      classes = maximization(labeled_, shrunk);
    }
    if (options_.components == 1) return classes;
    mixture = split_classes(classes, regular_densities(classes), options_.components, sample(),
                            random, context_);
    rates = arma::repelem(arma::exp(classes.log_rates), options_.components, 1);
  }
  // Noise sets apart the components that the numbers do not.
  if (!rates.empty())
    mixture.log_rates =
        log_rates_of(rates % arma::exp(random.normal(components, rates.n_cols) / 4), family_);
  mixture.degrees = family_.degrees;
  impose_shares(mixture, family_.shares);
  return mixture;
}

Ascent MixtureFitter::ascend(Mixture start, const std::optional<Densities>& total) const {
  // Below this movement, the rounding of single precision would hide the objective's gain.
  constexpr double finest_rough_movement = 1e-5;
  const bool extrapolates = options_.accelerate && options_.assignment == Assignment::soft;
  Extrapolation extrapolation(arma::sqrt(statistics_.variance(varying_)));
  bool rough = extrapolates && starts_rough();
  const Team& team = rows_.numbers->team();

  report_progress(context_, {"EM", 0, options_.max_iterations});
  const Densities densities = regular_densities(start);
  Step step = evaluated({std::move(start), {}}, densities, rough);
  Ascent ascent{.mixture = {}, .objective = {step.objective}};
  for (std::size_t done = 1; !ascent.converged && done <= options_.max_iterations; ++done) {
    report_progress(context_, {"EM", done, options_.max_iterations});
    const double moved = leaders(
        team, movement(step.mixture,
                       maximization(total ? step.moments : completed(step.moments), family_)));
    ascent.converged = std::max(moved, rough ? finest_rough_movement : 0) < options_.tolerance;
    const bool last = ascent.converged || done == options_.max_iterations;
    rough = rough && !last && moved > finest_rough_movement;
    // With the total covariance, only the last step needs the shared one itself.
    const auto take = [&](const Moments& source) {
      return last ? step_from(source, {}, rough) : step_from(source, total, rough);
    };
    const auto rises = [&](const std::optional<Step>& next) {
      return next && next->objective >= step.objective - 4e-15 * std::abs(step.objective);
    };

    std::optional<Step> next;
    if (extrapolates && done > 1) {
      if (const auto guess = extrapolation.guess(step.source, step.moments);
          holds_for_all(team, guess.has_value())) {
        next = take(*guess);
        if (!rises(next)) extrapolation.back_off();
      }
    }
    // EM's own step never falls, but for rounding.
    if (!rises(next)) next = take(step.moments);
    if (!rises(next) && std::exchange(rough, false)) next = take(step.moments);
    if (!next) fail_singular();
    step = std::move(*next);
    ascent.objective.push_back(step.objective);
  }
  ascent.mixture = std::move(step.mixture);
  return ascent;
}

/// Adds the E-step and the objective.
MixtureFitter::Step MixtureFitter::evaluated(Step step, const Densities& densities,
                                             bool rough) const {
  ExpectationRule own = rule();
  own.rough = rough;
  step.moments = expectation(rows_, densities, own, context_);
  step.objective = leaders(rows_.numbers->team(), step.moments.log_sum +
                                                      rest_of_objective(densities, step.source) +
                                                      family_.log_prior(step.mixture, densities));
  return step;
}

/// An M-step and an E-step. Unset if the covariance is singular. Given `total`, the mixture may be
/// left without a covariance.
std::optional<MixtureFitter::Step> MixtureFitter::step_from(Moments source,
                                                            const std::optional<Densities>& total,
                                                            bool rough) const {
  Mixture mixture;
  std::optional<Densities> densities;
  if (total) {
    mixture = maximization(source, family_);
    densities = densities_within(
        *total, mixture,
        (source.counts + family_.mean_rows) / (total_weight_ + family_.covariance_rows));
  }
  if (!densities) {
    mixture = maximization(completed(source), family_);
    densities = densities_if_regular(mixture);
  }
  if (!holds_for_all(rows_.numbers->team(), densities.has_value())) return std::nullopt;
  return evaluated({std::move(mixture), std::move(source)}, *densities, rough);
}

/// On fewer rows, single precision would save too little time to notice.
bool MixtureFitter::starts_rough() const {
  double rows = rows_.numbers->rows();
  rows_.numbers->team().sum({&rows, 1});
  return rows >= 30'000;
}

/// Of one Gaussian over all rows, if densities_within() applies and saves time.
std::optional<Densities> MixtureFitter::total_densities() const {
  if (!scatter_ || options_.covariance != Covariance::shared || rows_.numbers->has_missing() ||
      classes_ * options_.components >= varying_.n_elem) {
    return std::nullopt;
  }
  const Moments all{arma::vec{total_weight_},
                    arma::vec{total_weight_},
                    arma::mat(varying_.n_elem, 1),
                    {*scatter_}};
  return densities_if_regular(maximization(
      all, {.covariance_rows = family_.covariance_rows, .variance = family_.variance}));
}

/// The covariances' prior, and the terms that MixtureScores leaves out. `last` holds the moments
/// from which the M-step made these densities, and is empty at the start.
double MixtureFitter::rest_of_objective(const Densities& densities, const Moments& last) const {
  const auto prior_scatter = [&]() -> arma::mat {
    return family_.covariance_rows * family_.variance * arma::eye(varying_.n_elem, varying_.n_elem);
  };
  if (!scatter_) {
    double sum = family_.covariance_rows * arma::accu(densities.log_determinants);
    for (std::size_t g = 0; g < covariances(); ++g) sum += densities.trace(g, prior_scatter());
    return -sum / 2;
  }
  // Without gaps the M-step's Σ is (A − Σ_c N_c μ_c μ_cᵀ) / divisor, which gives tr(Σ⁻¹A) with
  // no solve. The divisor is the number of rows, but for the rounding of the counts.
  const double rows = total_weight_ + family_.covariance_rows;
  const double divisor =
      densities.factors.empty() ? rows : arma::accu(last.counts) + family_.covariance_rows;
  const double trace = last.counts.empty() || rows_.numbers->has_missing()
                           ? densities.trace(0, *scatter_ + prior_scatter())
                           : divisor * varying_.n_elem + arma::dot(last.sums, densities.weights);
  return -(rows * densities.log_determinants[0] + trace) / 2;
}

double MixtureFitter::movement(const Mixture& from, const Mixture& to) const {
  const arma::mat shift = (to.means - from.means).eval().each_row() % to.priors.t();
  const double of_rates =
      to.log_rates.empty()
          ? 0
          : arma::norm(
                (arma::exp(to.log_rates) - arma::exp(from.log_rates)).eval().each_col() % to.priors,
                "fro");
  // Gaps and heavy tails can move the covariance while the means stand still.
  const bool free_covariance = family_.degrees || rows_.numbers->has_missing();
  const double of_covariance =
      free_covariance
          ? arma::norm(to.covariances[0] - from.covariances[0], "fro") / family_.variance
          : 0;
  return arma::norm(arma::vec{arma::norm(shift, "fro") / std::sqrt(family_.variance),
                              arma::norm(to.priors - from.priors), of_rates, of_covariance});
}

std::shared_ptr<const MixtureModel> MixtureFitter::model_of(Mixture mixture) const {
  const arma::mat votes =
      arma::repelem(arma::eye(classes_, classes_), 1, mixture.components() / classes_);
  return std::make_shared<MixtureModel>(rows_.parts, statistics_.mean, varying_, std::move(mixture),
                                        votes);
}

}  // namespace semisup
