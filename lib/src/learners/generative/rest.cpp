// If a class's labeled rows are a random sample of it, then its components hold labels at one rate,
// and all others hold none (Elkan and Noto 2008). That rate also gives the class's share.

#include "learners/generative/rest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <semisup/pipeline.hpp>

#include "core/progress.hpp"
#include "core/remark.hpp"
#include "data/targets.hpp"
#include "learners/generative/gaussian_fit.hpp"
#include "learners/generative/mixture_fitter.hpp"
#include "model/blend_model.hpp"
#include "model/inner_fit.hpp"
#include "model/rest_model.hpp"
#include "model/share_model.hpp"

namespace semisup {
namespace {

/// The label weight that each component holds: EM for the mixing weights of one class's rows, since
/// a plain sum of posteriors would leak labels into the neighboring components. It stops
/// early, before it gathers the labels of overlapping components into one.
arma::vec labels_held(const arma::mat& posteriors, const arma::vec& weights,
                      const arma::vec& sizes) {
  arma::vec held = sizes;
  for (int iteration = 0; iteration < 4; ++iteration) {
    held = arma::normalise(posteriors.each_col() % (held / sizes), 1) * weights;
  }
  return held;
}

/// The probability that a row of each component is of the class whose labels are `held`.
arma::vec class_memberships(const arma::vec& held, const arma::vec& sizes) {
  // The class takes the components richest in labels, as many as make the two rates likeliest.
  const arma::uvec order = arma::stable_sort_index(held / sizes, "descend");
  const arma::vec labels = arma::cumsum(held(order));
  const arma::vec rows = arma::cumsum(sizes(order));
  const arma::vec stray = labels.back() - labels + 1e-9;
  const arma::vec others = rows.back() - rows + 1e-9;
  const arma::vec likelihoods =
      labels % arma::log(labels / rows) + stray % arma::log(stray / others);
  // Chance alone makes some components richer than others, so leaving any out must raise the
  // log-likelihood by 1.
  const std::size_t last =
      likelihoods.max() > likelihoods.back() + 1 ? likelihoods.index_max() : sizes.n_elem - 1;
  if (last + 1 == sizes.n_elem) return arma::ones(sizes.n_elem);

  const double rate = labels[last] / rows[last];
  const double stray_rate =
      std::min(rate, (stray[last] + 0.5 * std::min(1.0, labels.back() / 2)) / others[last]);
  // Poisson counts at either rate give each component's odds of being wholly the class's.
  const arma::vec log_odds = held * std::log(rate / stray_rate) - sizes * (rate - stray_rate) +
                             std::log((last + 1.0) / (sizes.n_elem - last - 1.0));
  const arma::vec whole = 1 / (1 + arma::trunc_exp(-log_odds));
  return whole + (1 - whole) % arma::clamp(held / sizes / rate, 0.0, 1.0);
}

/// The clusters, with their votes for the known classes and the rest.
ModelPtr with_rest_votes(const MixtureModel& clusters, const Problem& labeled,
                         double total_weight) {
  const arma::mat posteriors = clusters.posteriors(labeled.features);
  const arma::vec sizes = clusters.priors() * total_weight + 1e-6;
  const arma::vec weights = labeled.row_weights();
  const arma::uvec given = given_classes(labeled.labels);
  const std::size_t known = labeled.labels.classes() - 1;
  arma::mat votes(known + 1, sizes.n_elem);
  for (std::size_t k = 0; k < known; ++k) {
    const arma::uvec own = arma::find(given == k);
    votes.row(k) =
        class_memberships(labels_held(posteriors.cols(own), weights(own), sizes), sizes).t();
  }
  votes.row(known) = arma::clamp(1 - arma::sum(votes, 0), 0.0, 1.0);
  return clusters.with_votes(arma::normalise(votes, 1));
}

struct Clustering {
  std::shared_ptr<const MixtureModel> model;
  /// Bayes' information criterion, as a log-likelihood.
  double criterion;
};

Clustering cluster_rows(const MixtureRows& rows, std::size_t count, double shrinkage,
                        std::size_t attempt, Context context) {
  GaussianEmOptions options{.shrinkage = shrinkage,
                            .unlabeled_weight = 1,
                            .components = count,
                            .init = Init::random,
                            .fixed_priors = false,
                            .tolerance = 1e-4,
                            .max_iterations = 60};
  context.seed += attempt;
  const MixtureFitter fitter(options, rows, context);
  Ascent ascent = fitter.refined();
  const double each =
      1.0 + ascent.mixture.means.n_rows + rows.parts.levels() - rows.parts.multinomials().size();
  return {fitter.model_of(std::move(ascent.mixture)),
          ascent.objective.back() - count * each / 2 * std::log1p(rows.total_weight())};
}

Fit fit_rest_clusters(const Problem& problem, const Context& context) {
  Problem blind = problem.with_labels({std::vector<Label>(problem.labels.rows()), 1});
  blind.shares.reset();
  GaussianEmOptions shrunk{.shrinkage = 0.1};  // any shrinkage, so that only the widest are reduced
  const MixtureRows rows = rows_for(shrunk, blind, context).thinned(context);
  const Problem labeled = problem.select(problem.labels.labeled_rows());
  const double total = rows.total_weight();
  // As much as lda would take for these labels: the few that there are cannot judge finer shapes.
  const double d = rows.numbers->statistics(context).varying().n_elem;
  const double shrinkage = std::clamp(d / (d + 4 * arma::accu(labeled.row_weights())), 1e-3, 0.3);
  const auto clustered = [&](std::size_t count, std::size_t attempt) {
    report_progress(context, {"finding the rest", attempt, 4});
    return cluster_rows(rows, count, shrinkage, attempt, quiet(context));
  };

  std::size_t count = std::max<std::size_t>(2, problem.labels.classes() - 1);
  const std::size_t most = std::max<std::size_t>(64, 4 * count);
  Clustering best = clustered(count, 0);
  Clustering finer = clustered(2 * count, 0);
  while (finer.criterion > best.criterion && 2 * count < most) {
    count *= 2;
    best = std::exchange(finer, clustered(2 * count, 0));
  }
  // Too few components hide a class, and too many leave parts of it without a label. So the answer
  // is a mean over both sizes, and over several starts.
  std::vector<ModelPtr> members{with_rest_votes(*best.model, labeled, total),
                                with_rest_votes(*finer.model, labeled, total)};
  for (std::size_t attempt = 1; attempt < 4; ++attempt) {
    for (const std::size_t size : {count, 2 * count})
      members.push_back(with_rest_votes(*clustered(size, attempt).model, labeled, total));
  }
  Fit fit{.model = std::make_shared<BlendModel>(members,
                                                arma::normalise(arma::ones(members.size()), 1))};
  fit.probabilities = fit.model->predict(problem.features, context);
  fit.summary.figures["rest_components"] = count;
  fit.summary.stop_reason = "more components did not fit better";
  if (2 * count >= most) fit.summary.stop_reason = "reached the most components";
  return fit;
}

/// A learner, so that a Pipeline can prepare its features.
class RestClusters final : public Learner {
 public:
  std::string spec() const override { return "rest"; }
  Traits traits() const override { return {.accepts_missing = true, .accepts_rest = true}; }

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override {
    return fit_rest_clusters(problem, context);
  }
};

/// The problem of the labeled classes, in which a row counts as far as it is not of the rest.
Problem without_rest(const Problem& problem, const arma::rowvec& of_rest) {
  const std::size_t known = problem.labels.classes() - 1;
  std::vector<Label> labels(problem.labels.rows());
  for (std::size_t row = 0; row < labels.size(); ++row) labels[row] = problem.labels[row];
  Problem inner = problem.with_labels({std::move(labels), known});
  inner.rest = false;
  if (!problem.shares.empty()) inner.shares = arma::normalise(problem.shares.head(known), 1);
  inner.weights = problem.row_weights();
  const arma::uvec unlabeled_rows = problem.labels.unlabeled_rows();
  inner.weights(unlabeled_rows) %= arma::clamp(1 - of_rest(unlabeled_rows), 0.01, 1.0);
  return inner;
}

Fit fit_with_rest(const Learner& method, const Problem& problem, const Context& context) {
  const Scale scale = method.traits().wants_raw_features ? Scale::automatic : Scale::none;
  Fit fit = fit_inner(Pipeline{{.method = std::make_shared<RestClusters>(), .scale = scale}},
                      problem, context);
  fit.summary.method = method.spec();
  fit.summary.warnings.clear();  // of wild cells, which the caller's own Pipeline tells
  const std::size_t known = problem.labels.classes() - 1;
  if (known == 1) {
    fit.summary.notes.emplace_back(
        Topic::fitting,
        "with one labeled class, a mixture of all rows alone tells it from the rest");
  } else {
    const Fit clusters = fit;
    adopt(fit,
          fit_inner(method, without_rest(problem, clusters.probabilities.row(known)), context));
    fit.probabilities = RestModel::combined(clusters.probabilities, fit.probabilities);
    fit.model = std::make_shared<RestModel>(clusters.model, fit.model);
    // Labels hold no row of the rest, so they cannot say how right these answers are.
    fit.held_out.reset();
    fit.candidates.clear();
    fit.unreached.reset();
  }
  match_shares(fit, problem);

  const arma::vec weights = problem.row_weights();
  const arma::uvec unlabeled_rows = problem.labels.unlabeled_rows();
  const arma::vec of_rest = fit.probabilities.row(known).t();
  const double share =
      arma::dot(of_rest(unlabeled_rows), weights(unlabeled_rows)) / arma::accu(weights);
  fit.summary.figures["rest_share"] = share;
  fit.summary.notes.push_back(
      remark(Topic::fitting, "about {:.1f}% of the rows are of no labeled class", 100 * share));
  return fit;
}

class WithRest final : public Learner {
 public:
  explicit WithRest(LearnerPtr method) : method_(std::move(method)) {}

  std::string spec() const override { return method_->spec(); }
  Traits traits() const override {
    Traits traits = method_->traits();
    traits.accepts_rest = traits.uses_shares = true;
    return traits;
  }

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override {
    return fit_with_rest(*method_, problem, context);
  }

  LearnerPtr method_;
};

}  // namespace

LearnerPtr with_rest(LearnerPtr method, const Problem& problem) {
  if (!problem.rest || method->traits().accepts_rest) return method;
  return std::make_shared<WithRest>(std::move(method));
}

}  // namespace semisup
