#include <algorithm>
#include <semisup/advice.hpp>

#include "core/fail.hpp"
#include "data/targets.hpp"
#include "model/tempered_model.hpp"
#include "validation/calibration.hpp"
#include "validation/held_out.hpp"

namespace semisup {

std::vector<Suspect> suspects(const Problem& problem, const Fit& fit, const Learner& learner,
                              const Context& context) {
  constexpr std::size_t folds = 10;
  const arma::uvec rows = problem.labels.labeled_rows();
  if (rows.empty()) return {};
  arma::mat held_out =
      fit.held_out.empty()
          ? held_out_probabilities(learner, with_counting_weights(problem), folds, context)
          : fit.held_out;
  if (arma::size(held_out) != arma::size(problem.labels.classes(), rows.n_elem)) {
    fail("the fit is not of this problem");
  }
  if (held_out.is_zero()) return {};
  // One temperature for all, so that a label counts in its own defense.
  const Trials trials = TrialDesign(problem).trials(held_out);
  held_out =
      tempered(held_out, cross_calibration(trials, loose_temperature_prior).inverse_temperature);
  // A rare class is unlikely for any row. So a label is doubted only if the row's own features
  // lower the odds of its class, against the likely one, to this fraction of their usual value.
  constexpr double least_odds_ratio = 0.2;
  const arma::vec base_rates = arma::sum(held_out, 1);
  std::vector<Suspect> found;
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    const std::size_t given = *problem.labels[rows[i]];
    const std::size_t likely = held_out.col(i).index_max();
    const double usual_odds = std::min(1.0, base_rates[given] / base_rates[likely]);
    if (held_out(given, i) < least_odds_ratio * usual_odds * held_out(likely, i)) {
      found.push_back({rows[i], given, held_out(given, i), likely, held_out(likely, i)});
    }
  }
  // By the odds for the label against its rival.
  std::ranges::stable_sort(found, {}, [](const Suspect& suspect) {
    return std::pair(suspect.given_probability / suspect.likely_probability,
                     -suspect.likely_probability);
  });
  return found;
}

}  // namespace semisup
