#include "learners/generative/search.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <cmath>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "learners/generative/likelihood.hpp"
#include "validation/folds.hpp"
#include "validation/held_out.hpp"

namespace semisup {
namespace {

constexpr std::size_t search_folds = 5;
constexpr std::size_t usual_trials = 15;
constexpr std::size_t widest_search = 256;
constexpr std::size_t most_components = 6;

bool is_structure_open(const GaussianEmOptions& options) {
  return options.covariance == Covariance::automatic || !options.components;
}

bool is_prior_open(const GaussianEmOptions& options) {
  return options.covariance_prior == CovariancePrior::automatic && !options.shrinkage;
}

/// Whether a row costs d² in each iteration, not d.
bool is_quadratic(const GaussianEmOptions& options) {
  return options.covariance == Covariance::per_class || options.tails == Tails::student;
}

/// Few rows, narrow and without gaps, so that a fit to them is quick.
MixtureRows stand_ins(const MixtureRows& all, const Context& context) {
  MixtureRows few = all.thinned(context, trial_rows);
  // So many marks of gaps would cost several times the numbers, and are seldom more than noise.
  if (few.gap_marks > 32 && few.gap_marks == few.parts.multinomials().size()) {
    few.parts = MixtureParts(few.parts.width());
    few.counts = {};
  }
  if (few.parts.width() > widest_search) few = few.reduced(widest_search, context);
  few = completed(few, context);
  return few.with_numbers(few.all_numbers());
}

/// The best of many losses on few labels is partly luck. So a weight must make up for its distance
/// from the usual one, of which it is this multiple: as a prior would, and in the same unit.
double weight_handicap(double multiple) {
  if (multiple == 0) return 0.5;
  // Among equals, more rows mean less variance.
  return std::clamp(std::log(multiple) / std::log(4), 0.0, 2.0) + 0.01 / (1 + multiple);
}

GaussianEmOptions for_trial(GaussianEmOptions options) {
  options.restarts = 0;
  options.tolerance = std::max(options.tolerance, 1e-3);
  options.max_iterations =
      std::min<std::size_t>(options.max_iterations, is_quadratic(options) ? 12 : 30);
  return options;
}

/// What `measure` makes of a fit; infinite if the covariance is singular.
double of_fit(GaussianEmOptions trial, const MixtureRows& rows, const Context& context,
              const std::function<double(const Mixture&, const MixtureSteps&)>& measure) {
  try {
    const MixtureFitter fitter(trial, rows, quiet(context));
    return measure(fitter.solved().mixture, fitter.steps());
  } catch (const NumericalError&) {
    return arma::datum::inf;
  }
}

}  // namespace

double default_unlabeled_weight(double labeled, double rows, std::size_t classes) {
  const double together = labeled + 10.0 * classes;
  return together / std::max(together, rows - labeled);
}

bool needs_search(const GaussianEmOptions& options) {
  return !options.unlabeled_weight || is_prior_open(options) || is_structure_open(options);
}

std::string structure_of(const GaussianEmOptions& settled) {
  return fmt::format("covariance={},components={}",
                     covariance_names()[static_cast<std::size_t>(settled.covariance)],
                     *settled.components);
}

MixtureSearch::MixtureSearch(const MixtureRows& all, const Context& context)
    : whole_(all), all_(*all.numbers), context_(context), rows_(stand_ins(all, context)) {
  const Problem problem = rows_.problem();
  const arma::uvec labeled = problem.labels.labeled_rows();
  const RowBlock everything = rows_.block({0, problem.labels.rows()}, context);
  usual_weight_ = default_unlabeled_weight(arma::accu(everything.weights(labeled)),
                                           arma::accu(everything.weights), all_.classes());
  labels_ = labeled.n_elem;
  has_all_labels_ = labels_ == all_.total(all_.labeled());
  arma::uvec held;
  for (const Fold& fold : problem_folds(problem, search_folds, context.seed)) {
    MixtureRows training = rows_;
    training.numbers = std::make_shared<ProblemRows>(
        dynamic_cast<const ProblemRows&>(*rows_.numbers).with_labels(fold.training, context));
    folds_.emplace_back(std::move(training), everything.select(fold.held_out));
    held = arma::join_cols(held, fold.held_out);
  }
  places_ = places_among_labeled(held, problem.labels);
  held_ = everything.select(held);
  held_weight_ = arma::accu(held_.weights);
}

arma::mat MixtureSearch::held_out_scores(const GaussianEmOptions& settled) const {
  std::vector<arma::mat> scores(folds_.size());
  parallel_for(context_, folds_.size(), [&](std::size_t f) {
    const auto& [training, fold] = folds_[f];
    GaussianEmOptions trial = for_trial(settled);
    const MixtureFitter fitter(trial, training, quiet(context_));
    scores[f] = MixtureScores(fitter.steps().regular_densities(fitter.solved().mixture),
                              fold.centered, fold.counts)
                    .scores;
  });
  arma::mat all;
  for (const arma::mat& part : scores) all = arma::join_rows(all, part);
  return all;
}

/// EM is too sure of itself, so the scores are tempered as suits them best.
const arma::vec& MixtureSearch::losses(const GaussianEmOptions& settled) {
  const auto [entry, is_new] = losses_.try_emplace(GaussianEm(settled).spec(), held_.weights.n_elem,
                                                   arma::fill::value(arma::datum::inf));
  arma::vec& least = entry->second;
  if (!is_new || folds_.empty()) return least;
  report_progress(context_, {"EM on held-out labels", losses_.size() - 1,
                             std::max(losses_.size(), usual_trials)});
  try {
    const arma::mat scores = held_out_scores(settled);
    for (const double inverse_temperature : {1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1.0}) {
      const arma::mat posteriors = class_posteriors(inverse_temperature * scores, all_.classes());
      arma::vec own(scores.n_cols);
      for (std::size_t i = 0; i < own.n_elem; ++i)  // any label may be wrong
        own[i] = -std::log((posteriors(held_.labels[i], i) + 0.01) / 1.01);
      if (arma::dot(own, held_.weights) < arma::dot(least, held_.weights)) least = own;
    }
  } catch (const NumericalError&) {
    return least;  // without shrinkage, the rows may be too few for the covariance
  }
  return least;
}

/// Another prior must gain a half, or a quarter of the standard error of its gain if that is more.
double MixtureSearch::prior_handicap(const GaussianEmOptions& other,
                                     const GaussianEmOptions& usual) {
  arma::vec gains = losses(usual) - losses(other);
  if (gains.empty() || !gains.is_finite()) return 0.5;
  gains -= arma::dot(gains, held_.weights) / held_weight_;
  return std::max(0.5, std::sqrt(arma::dot(arma::square(gains), held_.weights)) / 4);
}

arma::mat MixtureSearch::held_out(const GaussianEmOptions& settled) const {
  if (folds_.empty() || !has_all_labels_ || !losses_.at(GaussianEm(settled).spec()).is_finite())
    return {};
  arma::mat probabilities(all_.classes(), labels_);
  probabilities.cols(places_) = class_posteriors(held_out_scores(settled), all_.classes());
  return probabilities;
}

MixtureSearch::Choice MixtureSearch::regularized(const GaussianEmOptions& open, bool briefly) {
  using enum CovariancePrior;
  std::vector priors{open.covariance_prior};
  if (is_prior_open(open)) priors = {weak, total};
  // It would leave the classes' own covariances all alike.
  if (is_prior_open(open) && !is_per_class(open.covariance)) priors.push_back(strong);
  const double usual =
      open.unlabeled_weight.value_or(labels_ == rows_.numbers->rows() ? 1 : usual_weight_);
  const bool weight_is_open =
      !open.unlabeled_weight && labels_ < rows_.numbers->rows() && !folds_.empty();
  const arma::vec weights =
      weight_is_open
          ? arma::unique(arma::clamp(usual * arma::vec{0, 0.25, 1, 4, 1 / usual + 1}, 0, 1)).eval()
          : arma::vec{usual};

  // The best so far with the usual prior.
  std::optional<Choice> plain;
  const auto at = [&](std::size_t w, std::size_t p) -> Choice {
    GaussianEmOptions options = open;
    options.unlabeled_weight = weights[w];
    options.covariance_prior = priors[p];
    // The labels' own correlations are no more than they are without any prior.
    if (weight_is_open && weights[w] == 0 && p > 0 && priors[p] == total)
      return {options, arma::datum::inf, arma::datum::inf};
    const double own = all_.broadcast(arma::dot(losses(options), held_.weights));
    // If the model holds, no weight is more efficient than 1.
    const bool holds =
        weight_is_open && weights[w] == 1 && std::isfinite(own) && agrees_with_labels(options);
    const double handicap =
        (holds ? -0.25 : weight_handicap(weights[w] / usual_weight_)) +
        (p > 0 ? all_.broadcast(prior_handicap(options, plain.value().options)) : 0);
    Choice choice{options, own, own + handicap};
    if (p == 0 && (!plain || choice.cost < plain->cost)) plain = choice;
    return choice;
  };

  // Where fits are dear, only a few are tried at first, and then the neighbors of the best so far.
  const double width = rows_.parts.width();
  const double operations = width * rows_.numbers->rows() * all_.classes() * *open.components *
                            (is_quadratic(open) ? width : 1);
  arma::umat wanted(weights.n_elem, priors.size(),
                    arma::fill::value(operations < 2e6 && !briefly ? 1 : 0));
  wanted.rows(arma::find(weights == 0 || weights == usual)).ones();
  if (!briefly) wanted(weights.n_elem - 1, 0) = 1;
  arma::umat tried(arma::size(wanted));
  std::optional<Choice> best;
  for (std::size_t w = 0, p = 0; arma::accu(wanted) > arma::accu(tried);) {
    for (const std::size_t i : arma::find(wanted > tried).eval()) {
      const Choice choice = at(i % weights.n_elem, i / weights.n_elem);
      // If all fail, the greatest weight has the best chance.
      const bool wins =
          !best || choice.cost < best->cost || (std::isinf(best->cost) && i < weights.n_elem);
      if (!wins) continue;
      best = choice;
      std::tie(w, p) = std::pair(i % weights.n_elem, i / weights.n_elem);
    }
    tried = wanted;
    if (briefly) break;
    wanted.row(w).ones();
    wanted(std::min<std::size_t>(w + 1, weights.n_elem - 1), p) = wanted(w > 0 ? w - 1 : 0, p) = 1;
  }
  return best.value();
}

/// Whether each class's labeled rows are as near to its fitted mean as chance allows, by a χ² test
/// at 5%. It judges numbers alone, and a strong prior would hide any distance.
bool MixtureSearch::agrees_with_labels(const GaussianEmOptions& settled) const {
  if (rows_.parts.levels() > 0 || settled.components != 1U ||
      settled.covariance_prior == CovariancePrior::strong)
    return false;
  const auto distance = of_fit(
      for_trial(settled), rows_, context_, [&](const Mixture& mixture, const MixtureSteps& steps) {
        const Densities densities = steps.regular_densities(mixture);
        const Moments labeled = assigned_moments(rows_, {}, 0, context_);
        double sum = 0;
        for (std::size_t k = 0; k < mixture.components(); ++k)
          sum += labeled.counts[k] * densities.squares(k / mixture.run_length(),
                                                       labeled.sums.col(k) / labeled.counts[k] -
                                                           mixture.means.col(k))[0];
        return sum / quantile(boost::math::chi_squared(mixture.means.n_elem), 0.95);
      });
  return all_.broadcast(distance) < 1;
}

double MixtureSearch::bic(GaussianEmOptions settled, const MixtureRows& rows) const {
  settled.tolerance = std::max(settled.tolerance, 1e-4);
  settled.max_iterations = std::min<std::size_t>(settled.max_iterations, 60);
  return all_.broadcast(
      of_fit(settled, rows, context_, [&](const Mixture& mixture, const MixtureSteps& steps) {
        return likelihood_of(mixture, mixture, steps, context_).summary.bic();
      }));
}

MixtureSearch::Choice MixtureSearch::best(const GaussianEmOptions& open,
                                          std::vector<TriedStructure>& tried) {
  if (!is_structure_open(open)) return regularized(open);
  using enum Covariance;
  std::vector forms{open.covariance};
  if (open.covariance == automatic)
    forms = {shared, diagonal, spherical, per_class, per_class_diagonal};
  const MixtureRows sample = whole_.thinned(context_);
  std::vector<Choice> choices;
  const auto attempt = [&](Covariance covariance, std::size_t components, CovariancePrior prior) {
    GaussianEmOptions options = open;
    options.covariance = covariance;
    options.components = components;
    options.covariance_prior = prior;
    Choice choice = regularized(options, !choices.empty());
    const double criterion = std::isfinite(choice.loss) ? bic(choice.options, sample) : choice.loss;
    // A few labels favor some structure by chance. So each further component must gain 1, and
    // another form a half if BIC speaks for it, or else 2.
    choice.cost += components - open.components.value_or(1);
    if (covariance != forms.front())
      choice.cost += tried.empty() || criterion < tried.front().bic ? 0.5 : 2;
    if (choices.empty() || std::isfinite(criterion)) choices.push_back(choice);
    if (std::isfinite(criterion)) {
      tried.push_back({structure_of(options), criterion,
                       folds_.empty() ? std::nullopt : std::optional(choice.loss / held_weight_)});
    }
    return choice.cost;
  };
  for (const Covariance form : forms)
    attempt(form, open.components.value_or(1), open.covariance_prior);
  if (!open.components) {
    // More components are tried for as long as they help, in the first form and in the best one.
    const Choice leader = *std::ranges::min_element(choices, {}, &Choice::cost);
    std::vector starts{choices.front()};
    if (leader.options.covariance != forms.front()) starts.push_back(leader);
    for (const Choice& start : starts) {
      double last = start.cost;
      for (std::size_t count = 2; count <= most_components; count += count < 4 ? 1 : 2) {
        const double cost =
            attempt(start.options.covariance, count, start.options.covariance_prior);
        if (!(cost < std::exchange(last, cost))) break;
      }
    }
  }
  // All but the first were tried briefly, so the winner's settings are still open.
  const Choice& winner = *std::ranges::min_element(choices, {}, &Choice::cost);
  GaussianEmOptions options = open;
  options.covariance = winner.options.covariance;
  options.components = winner.options.components;
  const Choice settled = regularized(options);
  for (TriedStructure& structure : tried) {
    if (structure.loss && structure.spec == structure_of(options))
      structure.loss = settled.loss / held_weight_;
  }
  return settled;
}

}  // namespace semisup
