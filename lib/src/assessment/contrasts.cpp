#include "assessment/contrasts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "data/products.hpp"
#include "data/targets.hpp"
#include "model/row_space.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The normal quantile at 99%. The trials' measures depend on one another in pairs, which can
/// double the variance.
constexpr double critical_contrast = 2.326 * std::numbers::sqrt2;

/// Some trials and some unlabeled rows, weighted so that each answer is equally common in both.
class MatchedSamples {
 public:
  MatchedSamples(const WeightedTrials& evidence, arma::uvec some_trials, arma::uvec some_others)
      : trials(std::move(some_trials)), others(std::move(some_others)), evidence_(evidence) {
    const arma::uvec answers = answers_in(evidence.calibrated.cols(trials));
    const arma::uvec other_answers = answers_in(evidence.unlabeled.cols(others));
    trial_weights = evidence.weights(trials);
    other_weights = evidence.unlabeled_weights(others);
    arma::vec wanted(evidence.unlabeled.n_rows);
    arma::vec held(wanted.n_elem);
    for (std::size_t i = 0; i < answers.n_elem; ++i) wanted[answers[i]] += trial_weights[i];
    for (std::size_t i = 0; i < others.n_elem; ++i) held[other_answers[i]] += other_weights[i];
    trial_weights = arma::normalise(trial_weights % (held(answers) > 0), 1);
    other_weights = arma::normalise(other_weights % wanted(other_answers) / held(other_answers), 1);
  }

  /// `values` has the trials' measures, and then the others'.
  Contrast contrast(const arma::vec& values) const {
    Contrast result{arma::vec(evidence_.trials.size(), arma::fill::value(arma::datum::nan))};
    if (other_weights.max() == 0 || !values.is_finite()) return result;
    const arma::vec ranks =
        ranks_among(values.head(trials.n_elem), values.tail(others.n_elem), other_weights);
    result.ranks(trials) = ranks;
    arma::vec weights(result.ranks.n_elem);
    weights(trials) = trial_weights;
    const double variance =
        1 / evidence_.effective_size(weights) +
        std::max(arma::dot(other_weights, other_weights), 1 / evidence_.unlabeled_size);
    result.deviation = (arma::dot(trial_weights, ranks) - 0.5) / std::sqrt(variance / 12);
    return result;
  }

  arma::uvec trials;
  arma::uvec others;
  arma::vec trial_weights;
  arma::vec other_weights;

 private:
  const WeightedTrials& evidence_;
};

void compare_places(const WeightedTrials& evidence, const Problem& problem, const Context& context,
                    Contrasts& contrasts) {
  Random random(context.seed, "contrasts");
  const MatchedSamples samples(evidence, random.sample(evidence.trials.size(), 1000),
                               random.sample(evidence.unlabeled_rows.n_elem, 800));
  const std::size_t labels = samples.trials.n_elem;
  const arma::uvec labeled = problem.labels.labeled_rows().eval()(evidence.places(samples.trials));
  const arma::uvec others = evidence.unlabeled_rows(samples.others);
  const arma::uvec rows = arma::join_cols(labeled, others);
  const Features points =
      RowSpace::of(problem, rows, context)(problem.features.select(rows), context);
  const auto distances_to = [&](Block block) {
    return arma::mat(
        arma::sqrt(squared_distances(points, row_range(points, block.begin, block.end))));
  };

  // No row is compared with its own unit or group.
  const arma::uvec units = evidence.trials.units(samples.trials);
  const arma::uvec groups = problem.groups.empty() ? others : arma::uvec(problem.groups(others));
  const arma::uvec answers = answers_in(evidence.unlabeled.cols(samples.others));
  const arma::vec shares = arma::normalise(evidence.unlabeled_weights(samples.others), 1);
  // Rounding errors must not break the ties that categories and copies make.
  const double grain = 1e-5 * distances_to({0, 1}).max() + 1e-300;
  arma::vec nearness(rows.n_elem);
  arma::vec side(rows.n_elem);
  constexpr std::size_t block_rows = 64;  // whose distances stay in the cache
  arma::mat distances;
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    if (i % block_rows == 0)
      distances = distances_to(Blocks{rows.n_elem, block_rows}[i / block_rows]);
    arma::vec to_labels = distances.col(i % block_rows).head(labels);
    arma::vec from_labels = samples.trial_weights;
    arma::vec from_others = samples.other_weights;
    const arma::uvec own =
        arma::find(i < labels ? units == units[i] : groups == groups[i - labels]);
    (i < labels ? from_labels : from_others)(own).zeros();
    side[i] = arma::dot(distances.col(i % block_rows).tail(others.n_elem),
                        arma::normalise(from_others, 1)) -
              arma::dot(to_labels, arma::normalise(from_labels, 1));
    if (i < labels) to_labels(own).fill(arma::datum::inf);
    const std::size_t nearest = to_labels.index_min();
    nearness[i] = -std::round(to_labels[nearest] / grain);
    if (i >= labels && answers[i - labels] == evidence.trials.classes[samples.trials[nearest]])
      contrasts.like_nearest_label += shares[i - labels];
  }
  contrasts.nearness = samples.contrast(nearness);
  contrasts.side = samples.contrast(side);
}

}  // namespace

bool Contrast::higher() const { return deviation > critical_contrast; }
bool Contrast::lower() const { return deviation < -critical_contrast; }

arma::vec ranks_among(arma::vec values, const arma::vec& reference, const arma::vec& weights) {
  const arma::uvec order = arma::sort_index(reference);
  const arma::vec sorted = reference(order);
  const arma::vec below = arma::join_cols(arma::vec{0}, arma::cumsum(weights(order)));
  return values.transform([&](double value) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    return (below[first - sorted.begin()] + below[last - sorted.begin()]) / 2;
  });
}

Contrasts contrasts_of(const WeightedTrials& evidence, const Problem& problem,
                       const Context& context) {
  Contrasts contrasts;
  const MatchedSamples all(evidence, sequence(evidence.trials.size()),
                           sequence(evidence.unlabeled_rows.n_elem));
  contrasts.confidence = all.contrast(arma::join_cols(confidences_of(evidence.trials.probabilities),
                                                      evidence.unlabeled_confidence));
  if (!problem.graph && problem.features.dimensions() > 0)
    compare_places(evidence, problem, context, contrasts);
  return contrasts;
}

}  // namespace semisup
