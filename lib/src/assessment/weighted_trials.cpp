#include "assessment/weighted_trials.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "data/targets.hpp"
#include "model/tempered_model.hpp"
#include "validation/calibration.hpp"

namespace semisup {
namespace {

/// The places of the labels that are alone in their class, and were not held out.
arma::uvec lone_places(const Problem& problem, const Fit& fit, const TrialDesign& design) {
  arma::uvec counts(problem.labels.classes());
  for (const std::size_t k : design.classes(arma::find(design.weights)).eval()) ++counts[k];
  return arma::find(counts(design.classes) == 1 && design.weights > 0 &&
                    arma::sum(fit.held_out, 0).t() == 0);
}

/// Stand-ins for the answers that the rows with these labels would get from a fit without them: the
/// likeliest other class, with the given confidence.
arma::mat misses_of(const Problem& problem, const Fit& fit, const arma::uvec& places,
                    const arma::vec& confidences) {
  const arma::uvec rows = problem.labels.labeled_rows().eval()(places);
  arma::mat answers = fit.probabilities.cols(rows);
  const double classes = answers.n_rows;
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    const std::size_t own = *problem.labels[rows[i]];
    // The rest is there without a label.
    if (!problem.rest || own + 1 < answers.n_rows) answers(own, i) = -1;
    const std::size_t answer = answers.col(i).index_max();
    const double confidence = std::clamp(confidences[i], 1.001 / classes, 1.0);
    answers.col(i).fill((1 - confidence) / (classes - 1));
    answers(answer, i) = confidence;
  }
  return answers;
}

/// Adds the lone labels as trials. How sure a fit would be of their rows is not known. For a
/// threshold they are as sure as any unlabeled rows, and for the mean halfway between those and the
/// other misses.
void add_lone_labels(WeightedTrials& evidence, const Problem& problem, const Fit& fit,
                     const TrialDesign& design) {
  const arma::uvec lone = lone_places(problem, fit, design);
  if (lone.empty()) return;
  const double usual = arma::dot(confidences_of(evidence.unlabeled), evidence.unlabeled_weights);
  const arma::vec missed = 1 - evidence.trials.hits();
  const double of_misses =
      (arma::dot(missed, confidences_of(evidence.calibrated)) + usual) / (arma::accu(missed) + 1);
  const arma::vec spread = arma::quantile(evidence.unlabeled_confidence,
                                          (arma::regspace(0, lone.n_elem - 1) + 0.5) / lone.n_elem);
  const arma::vec halfway(lone.n_elem, arma::fill::value((usual + of_misses) / 2));

  const arma::uvec places = arma::join_cols(evidence.places, lone);
  evidence.places = places;
  evidence.trials = {
      arma::join_rows(evidence.trials.probabilities, misses_of(problem, fit, lone, spread)),
      design.classes(places), design.weights(places), design.units.of_labeled(places)};
  evidence.calibrated =
      arma::join_rows(evidence.calibrated, misses_of(problem, fit, lone, halfway));
  evidence.weights = arma::normalise(evidence.trials.weights, 1);
  evidence.met.resize(places.n_elem);
  evidence.unstable.resize(places.n_elem);
}

}  // namespace

double WeightedTrials::effective_size(const arma::vec& some_weights) const {
  const arma::uvec& units = trials.units;
  arma::vec sums(units.max() + 1);
  for (std::size_t i = 0; i < units.n_elem; ++i) sums[units[i]] += some_weights[i];
  const double total = arma::accu(sums);
  return total > 0 ? total * total / arma::dot(sums, sums) : 0;
}

double WeightedTrials::independent_size(const arma::vec& some_weights) const {
  const arma::vec parts = arma::normalise(some_weights, 1);
  const double right = arma::dot(parts, trials.hits());
  const double shared = arma::dot(parts, unstable) / 2 / (right * (1 - right) + 1e-9);
  return effective_size(some_weights) / (1 + mutual * std::clamp(shared, 0.0, 1.0));
}

WeightedTrials trials_of(const Problem& problem, const Fit& fit, const arma::uvec& left_out) {
  const Labels& labels = problem.labels;
  const TrialDesign design(problem);
  const arma::uvec tried = tried_places(fit.held_out);
  const Trials held_out = design.trials(fit.held_out);
  const Calibration calibration = cross_calibration(held_out, loose_temperature_prior);

  const arma::mat with_own_label = fit.probabilities.cols(labels.labeled_rows().eval()(tried));
  const arma::vec changed = Trials{with_own_label, held_out.classes}.hits() - held_out.hits();

  WeightedTrials evidence{.trials = held_out,
                          .calibrated = calibration.probabilities,
                          .weights = arma::normalise(held_out.weights, 1),
                          .unstable = changed,
                          .mutual = fit.folds > 0 ? 1 - 1.0 / fit.folds : 1,
                          .places = tried};

  arma::vec row_weights = problem.row_weights();
  arma::uvec others = labels.unlabeled_rows();
  const double total = arma::accu(row_weights(others));
  row_weights(left_out).zeros();
  others = others(arma::find(row_weights(others))).eval();
  if (total > 0) evidence.covers = std::min(1.0, arma::accu(row_weights(others)) / total);
  if (others.empty()) {
    // The figures are then for new rows like the labeled ones.
    evidence.unlabeled = evidence.calibrated;
    evidence.unlabeled_confidence = confidences_of(evidence.trials.probabilities);
    evidence.unlabeled_weights = evidence.weights;
    evidence.unlabeled_size = arma::datum::inf;
    return evidence;
  }
  const std::size_t enough = std::max<std::size_t>(5000, 500'000 / labels.classes());
  others = others(Random(0, "assessed rows").sample(others.n_elem, enough)).eval();
  const arma::mat probabilities = fit.probabilities.cols(others);
  evidence.unlabeled = tempered(probabilities, calibration.inverse_temperature);
  evidence.unlabeled_confidence = confidences_of(probabilities);
  evidence.unlabeled_weights = arma::normalise(row_weights(others), 1);
  evidence.unlabeled_size =
      std::min(design.units.unlabeled,
               1 / arma::dot(evidence.unlabeled_weights, evidence.unlabeled_weights));
  evidence.unlabeled_rows = std::move(others);
  add_lone_labels(evidence, problem, fit, design);
  return evidence;
}

}  // namespace semisup
