#include "learners/generative/gaussian_fit.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "data/pca.hpp"
#include "learners/generative/maximization.hpp"
#include "learners/generative/starts.hpp"
#include "model/iterations.hpp"
#include "model/transformed_model.hpp"

namespace semisup {
namespace {

/// One climb from one start.
struct Ascent {
  Mixture mixture;
  std::vector<double> objective{};
  bool converged = false;
};

class GaussianFitter {
 public:
  GaussianFitter(GaussianEmOptions& options, const RowSource& source, const Context& context)
      : options_(options),
        source_(source),
        context_(context),
        statistics_(source.statistics(context)),
        varying_(statistics_.varying()) {
    const bool per_class = options.covariance == Covariance::per_class;
    const double d = varying_.n_elem;
    if (d == 0) fail("every feature is constant, so nothing tells the classes apart");
    const double covariances = per_class ? source.classes() * options.components : 1;
    const double components = 1.0 * source.classes() * options.components;
    require_memory(8 * (6 + 2 * thread_count(context)) * (d * covariances + components) * d +
                       8.0 * 1024 * thread_count(context) * components,
                   "the mixture", "use fewer components, or --represent pca");
    labeled_ = labeled_moments(source, per_class, context);

    const arma::vec weights = source.weights({0, source.rows()});
    double rows = weights.empty() ? source.rows() : arma::accu(weights);
    source.team().sum({&rows, 1});
    const double labels = arma::accu(labeled_.counts);
    const double weight =
        options.unlabeled_weight.value_or(default_unlabeled_weight(labels, rows, source.classes()));
    total_weight_ = labels + weight * (rows - labels);
    options.unlabeled_weight = weight;
    options.shrinkage = options.shrinkage.value_or(d / (d + 4 * total_weight_));
    prior_ = {total_weight_ * *options.shrinkage / (1 - *options.shrinkage),
              std::pow(statistics_.spread(), 2)};
  }

  GaussianFit supervised() const {
    Mixture mixture = maximization(labeled_, options_.covariance, prior_);
    regular_densities(mixture);
    return {model_of(std::move(mixture)), {}};
  }

  GaussianFit refined() const {
    const double weight = *options_.unlabeled_weight;
    std::vector<arma::mat> scatter;  // of all rows, if it does not depend on the posteriors
    if (covariances() == 1) {
      scatter = {(1 - weight) * labeled_.scatters[0]};
      if (weight > 0) scatter[0] += weight * source_.scatter(context_)(varying_, varying_);
    }
    const bool random_start = options_.init == Init::random || options_.components > 1;
    const std::optional<Densities> total = total_densities(scatter);
    Ascent best = ascend(start(0), scatter, total);
    for (std::size_t attempt = 1; random_start && attempt <= options_.restarts; ++attempt) {
      Ascent other = ascend(start(attempt), scatter, total);
      if (other.objective.back() > best.objective.back()) best = std::move(other);
    }
    GaussianFit fit{model_of(std::move(best.mixture)), {}};
    record_stop(fit.summary, {best.converged, std::move(best.objective)});
    return fit;
  }

 private:
  /// Without labels, each cluster stands where a class would.
  std::size_t covariances() const {
    if (options_.covariance != Covariance::per_class) return 1;
    return source_.classes() > 1 ? source_.classes() : options_.components;
  }

  /// Unset if some column is, to rounding, explained by the component and the other columns.
  std::optional<Densities> densities_if_regular(const Mixture& mixture) const {
    auto densities = densities_of(mixture);
    const auto singular = [&](const arma::mat& factor) {
      return arma::any(arma::square(factor.diag()) <= 1e-13 * statistics_.variance(varying_));
    };
    if (densities && std::ranges::any_of(densities->factors, singular)) densities.reset();
    return densities;
  }

  Densities regular_densities(const Mixture& mixture) const {
    if (auto densities = densities_if_regular(mixture)) return std::move(*densities);
    fail<NumericalError>(
        "the covariance is singular: there are too few rows, or a column follows from the others "
        "or from the class; raise shrinkage above {}",
        *options_.shrinkage);
  }

  Mixture start(std::size_t attempt) const {
    Random random(context_.seed, fmt::format("em start {}", attempt));
    const auto sample = [&]() -> arma::mat {
      const arma::mat centered = source_.sample().each_col() - statistics_.mean;
      return resampled(centered.rows(varying_), source_.sample_weights());
    };
    if (options_.init == Init::random) {
      return random_mixture(source_.classes() * options_.components, covariances(), sample(),
                            random, context_);
    }
    Mixture classes = maximization(labeled_, options_.covariance, prior_);
    if (!densities_if_regular(classes)) {
      // The labels alone are too few, but all the rows together may be enough.
      classes = maximization(labeled_, options_.covariance, {1, prior_.variance});
    }
    if (options_.components == 1) return classes;
    return split_classes(classes, regular_densities(classes), options_.components, sample(), random,
                         context_);
  }

  Ascent ascend(Mixture start, const std::vector<arma::mat>& scatter,
                const std::optional<Densities>& total) const {
    const arma::vec shares = arma::normalise(labeled_.counts, 1);
    if (options_.fixed_priors) impose_shares(start, shares);
    Ascent ascent{std::move(start)};
    Densities densities = regular_densities(ascent.mixture);
    Moments moments;
    for (std::size_t iteration = 0;; ++iteration) {
      report_progress(context_, {"EM", iteration, options_.max_iterations});
      const double rest = rest_of_objective(densities, scatter, moments);
      moments = expectation(source_, densities, *options_.unlabeled_weight,
                            options_.assignment == Assignment::hard, context_);
      ascent.objective.push_back(moments.log_sum + rest);
      if (ascent.converged || iteration == options_.max_iterations) return ascent;

      Mixture next = priors_and_means(moments);
      if (options_.fixed_priors) impose_shares(next, shares);
      ascent.converged = movement(ascent.mixture, next) < options_.tolerance;
      // Only the last step needs the covariance itself.
      std::optional<Densities> quick;
      if (total && !ascent.converged && iteration + 1 < options_.max_iterations) {
        quick = densities_within(*total, next, moments.counts / (total_weight_ + prior_.rows));
      }
      if (quick) {
        densities = std::move(*quick);
      } else {
        if (!scatter.empty()) moments.scatters = scatter;
        next.covariances = maximization(moments, options_.covariance, prior_).covariances;
        densities = regular_densities(next);
      }
      ascent.mixture = std::move(next);
    }
  }

  /// Of one Gaussian over all rows, if densities_within() applies and saves time.
  std::optional<Densities> total_densities(const std::vector<arma::mat>& scatter) const {
    if (options_.covariance != Covariance::shared ||
        source_.classes() * options_.components >= varying_.n_elem) {
      return std::nullopt;
    }
    const Moments all{arma::vec{total_weight_}, arma::mat(varying_.n_elem, 1), scatter};
    return densities_if_regular(maximization(all, Covariance::shared, prior_));
  }

  /// The prior, and the terms that Densities::scores leaves out. `last` holds the moments from
  /// which the M-step made these densities, and is empty at the start.
  double rest_of_objective(const Densities& densities, const std::vector<arma::mat>& scatter,
                           const Moments& last) const {
    const auto prior_scatter = [&]() -> arma::mat {
      return prior_.rows * prior_.variance * arma::eye(varying_.n_elem, varying_.n_elem);
    };
    if (scatter.empty()) {
      double sum = prior_.rows * arma::accu(densities.log_determinants);
      for (std::size_t g = 0; g < covariances(); ++g) sum += densities.trace(g, prior_scatter());
      return -sum / 2;
    }
    // The M-step's Σ is (A − Σ_c N_c μ_c μ_cᵀ) / rows, which gives tr(Σ⁻¹A) without a solve.
    const double rows = total_weight_ + prior_.rows;
    const double trace = last.counts.empty()
                             ? densities.trace(0, scatter[0] + prior_scatter())
                             : rows * varying_.n_elem + arma::dot(last.sums, densities.weights);
    return -(rows * densities.log_determinants[0] + trace) / 2;
  }

  double movement(const Mixture& from, const Mixture& to) const {
    const arma::mat shift = (to.means - from.means).eval().each_row() % to.priors.t();
    return std::hypot(arma::norm(shift, "fro") / statistics_.spread(),
                      arma::norm(to.priors - from.priors));
  }

  std::shared_ptr<const MixtureModel> model_of(Mixture mixture) const {
    const std::size_t classes = source_.classes();
    const arma::mat votes =
        arma::repelem(arma::eye(classes, classes), 1, mixture.components() / classes);
    return std::make_shared<MixtureModel>(statistics_.mean, varying_, std::move(mixture), votes);
  }

  const GaussianEmOptions& options_;
  const RowSource& source_;
  const Context& context_;
  const ColumnStatistics& statistics_;
  arma::uvec varying_;
  Moments labeled_;
  double total_weight_;
  CovariancePrior prior_{};
};

}  // namespace

double default_unlabeled_weight(double labeled, double rows, std::size_t classes) {
  return std::min(1.0, (labeled + 10.0 * classes) / std::max(1e-300, rows - labeled));
}

GaussianFit fit_gaussians(GaussianEmOptions& options, const RowSource& source,
                          const Context& context) {
  return GaussianFitter(options, source, context).refined();
}

GaussianFit fit_gaussians(LdaOptions& options, const RowSource& source, const Context& context) {
  GaussianEmOptions start{
      .shrinkage = options.shrinkage, .unlabeled_weight = 0, .covariance = options.covariance};
  GaussianFit fit = GaussianFitter(start, source, context).supervised();
  options.shrinkage = start.shrinkage;
  return fit;
}

Fit fit_narrowed(const Problem& problem, const Context& context,
                 const std::function<GaussianFit(const Features&)>& fit) {
  const std::size_t widest =
      problem.features.is_sparse() ? widest_sparse_gaussian : widest_dense_gaussian;
  constexpr std::size_t reduced_width = 100;
  const bool wide = problem.features.dimensions() > widest;
  const auto [projection, features] =
      wide ? principal_components(problem.features, reduced_width, context)
           : Transformed{nullptr, problem.features};
  auto [model, summary] = fit(features);
  Fit result{
      .probabilities = model->predict(features, context), .model = model, .summary = summary};
  if (wide) {
    result.model = std::make_shared<TransformedModel>(projection, model);
    result.summary.notes.push_back(fmt::format("reduced {} features to {} principal components",
                                               problem.features.dimensions(),
                                               features.dimensions()));
  }
  return result;
}

}  // namespace semisup
