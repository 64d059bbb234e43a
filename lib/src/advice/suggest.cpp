// Facility location (Wei, Iyer and Bilmes 2015), with each row weighted by its uncertainty:
// choose S to minimize Σ_i uncertainty_i · distance(i, labeled ∪ S). A choice can only lower the
// gain of the others, so the greedy choice is within 1 − 1/e of the best, and gains are updated
// lazily.

#include <algorithm>
#include <queue>
#include <semisup/advice.hpp>

#include "advice/distances.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "data/cast_votes.hpp"
#include "data/targets.hpp"
#include "model/problem_checks.hpp"

namespace semisup {
namespace {

/// Adds places in `distances` to the `chosen` ones until there are `count`, the best first.
/// Afterwards `to_label` counts them all as labeled.
std::vector<std::size_t> greedy_cover(Distances& distances, const arma::fvec& weights,
                                      std::vector<std::size_t> chosen, std::size_t count,
                                      const Context& context) {
  // With nothing to improve on, the best row is the one nearest to all.
  if (chosen.empty() && distances.to_label.has_inf()) {
    chosen.push_back(arma::fvec(distances.between * weights).index_min());
  }
  for (const std::size_t place : chosen) {
    distances.to_label = arma::min(distances.to_label, distances.between.col(place));
  }
  const auto gain = [&](std::size_t place) {
    const arma::fvec saved = distances.to_label - distances.between.col(place);
    return arma::dot(weights, arma::clamp(saved, 0, arma::fdatum::inf));
  };
  const float negligible = 1e-7F * arma::dot(weights, distances.to_label);
  std::priority_queue<std::pair<float, std::size_t>> bounds;
  for (std::size_t place = 0; place < weights.n_elem; ++place) bounds.emplace(gain(place), place);
  while (chosen.size() < count && !bounds.empty() && bounds.top().first > negligible) {
    check_stop(context);
    const auto [bound, place] = bounds.top();
    bounds.pop();
    if (const float current = gain(place); current < bound) {
      bounds.emplace(current, place);
    } else {
      chosen.push_back(place);
      distances.to_label = arma::min(distances.to_label, distances.between.col(place));
    }
  }
  return chosen;
}

/// The quarter of the rows, or `least`, whose votes the fit most expects to be wrong: there the
/// sources disagree with each other or with the features. A row without votes goes by its doubt.
arma::uvec most_disputed(const arma::uvec& rows, const Votes& votes, const Fit& fit,
                         std::size_t least) {
  const arma::mat probabilities = fit.probabilities.cols(rows);
  const arma::mat shares =
      arma::normalise(vote_tally(votes.select(rows), arma::ones(votes.sources())), 1);
  arma::rowvec agreement = arma::sum(shares % probabilities.head_rows(shares.n_rows), 0);
  for (const std::size_t i : arma::find(arma::sum(shares, 0) == 0).eval())
    agreement[i] = probabilities.col(i).max();
  const arma::uvec order = arma::stable_sort_index(agreement);
  return arma::sort(rows(order.head(
      std::min<std::size_t>(rows.n_elem, std::max<std::size_t>(least, rows.n_elem / 4)))));
}

}  // namespace

std::vector<Suggestion> suggest(const Problem& problem, const Fit& fit, std::size_t count,
                                const Context& context) {
  const Labels& labels = problem.labels;
  const bool cold = fit.probabilities.empty();
  if (!cold && arma::size(fit.probabilities) != arma::size(labels.classes(), labels.rows())) {
    fail("the fit is not of this problem");
  }
  check_rows(problem);
  arma::uvec eligible = counted_rows(problem, labels.unlabeled_rows());
  count = std::min<std::size_t>(count, eligible.n_elem);
  if (count == 0) return {};
  if (!cold && !problem.votes.empty())
    eligible = most_disputed(eligible, problem.votes, fit, 2 * count);
  const SerialBlas serial_blas;
  const std::size_t sampled = std::max<std::size_t>(4000, 2 * count);
  const arma::uvec first =
      fit.typical_unfamiliar.head(std::min<std::size_t>(count, fit.typical_unfamiliar.n_elem));
  const arma::uvec rows = arma::unique(arma::join_cols(
      first, eligible(Random(context.seed, "suggest").sample(eligible.n_elem, sampled))));
  arma::vec uncertainty(rows.n_elem, arma::fill::ones);
  if (!cold) uncertainty -= arma::max(fit.probabilities.cols(rows), 0).t();

  // A fit can be sure and wrong where there is no label, so no row's weight falls to 0.
  const arma::vec weights = uncertainty + arma::mean(uncertainty) / 4 + 1e-6;
  Distances distances = distances_among(problem, rows, context);
  const arma::fvec before = distances.to_label;
  std::vector<std::size_t> places;
  for (const std::size_t row : first)
    places.push_back(std::ranges::lower_bound(rows, row) - rows.begin());
  std::vector<Suggestion> suggestions;
  for (const std::size_t place :
       greedy_cover(distances, arma::conv_to<arma::fvec>::from(weights), places, count, context)) {
    const arma::fvec distance = distances.between.col(place);
    const std::size_t nearest = arma::accu(distance == distances.to_label && distance < before);
    suggestions.push_back(
        {rows[place], uncertainty[place], nearest * eligible.n_elem / rows.n_elem});
  }
  return suggestions;
}

}  // namespace semisup
