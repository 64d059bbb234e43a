#include "learners/votes/voted_fit.hpp"

#include "core/fail.hpp"
#include "data/cast_votes.hpp"
#include "data/targets.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/automatic/distillation.hpp"
#include "learners/votes/vote_em.hpp"
#include "model/inner_fit.hpp"
#include "model/linear_model.hpp"
#include "numeric/softmax.hpp"
#include "validation/calibration.hpp"
#include "validation/folds.hpp"
#include "validation/held_out.hpp"
#include "validation/weighting.hpp"

namespace semisup {
namespace {

/// What is known of some rows' classes, as logarithms, classes × rows.
struct Testimony {
  arma::mat priors;
  arma::mat votes;
  std::optional<arma::mat> features{};
  /// The probabilities of the method that sees the true labels and no vote.
  std::optional<arma::mat> labels{};
};

/// One way to answer from a testimony.
struct VoteReading {
  const char* name;
  double prior;
  /// What is expected of its inverse temperature.
  double sureness;
  bool counts_votes;
  arma::mat scores;
};

std::vector<VoteReading> readings_of(const Testimony& known) {
  std::vector<VoteReading> readings{{"votes", 1, 1, true, known.priors + known.votes}};
  // The features have learned from the same votes, so together they are too sure.
  if (known.features)
    readings.push_back({"votes and features", 4, 0.5, true, readings[0].scores + *known.features});
  if (known.labels) {
    readings.push_back({"votes and true labels", 2, 1, true, *known.labels + known.votes});
    readings.push_back({"true labels", 1, 1, false, *known.labels});
  }
  return readings;
}

/// Each labeled row's testimony, from a fit without its label. Votes know a class that has no other
/// label, so the folds need not spare any. Sets `tried` to the rows' places among the labeled ones.
Testimony held_out_testimony(const VoteEm& em, const Problem& problem, std::size_t folds,
                             arma::uvec& tried, const Context& context) {
  const Labels& labels = problem.labels;
  const arma::uvec labeled = labels.labeled_rows();
  std::vector<Label> alike(labels.rows());
  for (const std::size_t row : labeled) alike[row] = 0;
  const arma::mat zeros(labels.classes(), labeled.n_elem);
  Testimony held{zeros, zeros};
  if (em.has_features()) held.features = zeros;
  if (labeled.size() < 2) return held;
  for (const Fold& fold : problem_folds(problem.with_labels(alike), folds, context.seed)) {
    const VoteEm::Result fewer = em.fit(labels.keep(fold.training.labeled_rows())).first;
    const arma::uvec places = places_among_labeled(fold.held_out, labels);
    held.priors.each_col(places) = arma::log(fewer.priors);
    held.votes.cols(places) = fewer.of_votes.cols(fold.held_out);
    if (em.has_features()) held.features->cols(places) = fewer.of_features.cols(fold.held_out);
    tried = arma::join_cols(tried, places);
  }
  return held;
}

/// The method's fit without the votes, unless most labels are too lonely to check it by.
std::optional<Fit> fit_of_true_labels(const Learner& method, Problem problem, Context context) {
  const arma::uvec counts = problem.labels.counts();
  if (arma::accu(counts > 0) < 2 || 2 * arma::accu(counts == 1) > arma::accu(counts)) return {};
  problem.votes = {};
  context.answers_only = true;
  Fit fit = fit_inner(method, problem, context);
  if (fit.held_out.empty()) return {};
  return fit;
}

/// Adds what the true labels say. They leave room for the classes that they lack, as much as the
/// lone labels suggest (Good 1953).
void add_true_labels(const Fit& plain, const Labels& labels, const arma::vec& priors,
                     Testimony& all, Testimony& held) {
  const arma::uvec rows = labels.labeled_rows();
  const double unseen = (arma::accu(labels.counts() == 1) + 1.0) / (rows.n_elem + 2);
  arma::mat answers = plain.held_out;
  for (const std::size_t i : arma::find(arma::sum(answers, 0) == 0).eval()) {
    // The method could not hold this label out. Without it, it would not know the class.
    answers.col(i) = plain.probabilities.col(rows[i]) + 1e-9;
    answers(*labels[rows[i]], i) = 0;
  }
  const auto widened = [&](const arma::mat& probabilities) -> arma::mat {
    return arma::log(((1 - unseen) * probabilities).eval().each_col() + unseen * priors);
  };
  all.labels = widened(plain.probabilities);
  held.labels = widened(arma::normalise(answers, 1));
}

/// How likely it is that the votes are more than noise: a Bayes factor, for a majority that knows
/// the class on any share of the rows against one that only guesses. Neighbors that vote alike also
/// show it. There is one figure without each labeled row's label, and a last with all.
arma::vec credibility(const VoteEm& em, const Labels& labels) {
  const arma::vec shares = arma::linspace(0.025, 0.975, 20);
  const arma::vec habits = arma::normalise(arma::sum(em.majority(), 1), 1);
  const arma::uvec rows = labels.labeled_rows();
  arma::mat logs(shares.n_elem, rows.n_elem + 1);
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    const std::size_t k = *labels[rows[i]];
    if (habits[k] > 0 && arma::any(em.majority().col(rows[i])))
      logs.col(i) = arma::log(1 - shares + shares * em.majority()(k, rows[i]) / habits[k]);
  }
  arma::mat others = arma::sum(logs, 1) - logs.each_col();
  const arma::rowvec inverse_factors = shares.n_elem * arma::trunc_exp(-softmax_in_place(others));
  return arma::clamp(1 / (1 + inverse_factors.t()), std::max(em.trust_in_graph(), 0.01), 1);
}

/// The blend without the votes, and the power that they have in it.
struct Unvoted {
  arma::mat probabilities;
  double vote_power = 0;
};

/// Sets the fit's answers to the readings' mean, each calibrated and weighted by held-out labels.
Unvoted blend_readings(const Testimony& all, const Testimony& held, const arma::uvec& tried,
                       const arma::vec& credible, const Problem& problem, Fit& fit) {
  const TrialDesign design(problem);
  const std::vector<VoteReading> readings = readings_of(all);
  Rivals rivals{.rate = tuning::weighting_rate};
  std::vector<double> powers;
  for (const VoteReading& reading : readings_of(held)) {
    arma::mat answers(arma::size(reading.scores));
    if (!tried.empty())
      answers.cols(tried) = softmax(reading.sureness * reading.scores.cols(tried));
    powers.push_back(reading.sureness * calibrate_held_out(answers, design, {1, 0.7}));
    // Few held-out labels cannot tell noise from a weak fit of the true labels, so its prior must.
    const arma::vec priors = reading.prior * arma::pow(credible, reading.counts_votes ? 2 : 0);
    rivals.add(priors.back(), design.trials(answers), priors(arma::sort(tried)));
  }
  const arma::vec weights = rivals.weights();
  fit.probabilities.zeros(arma::size(all.votes));
  Unvoted unvoted{fit.probabilities};
  for (std::size_t r = 0; r < readings.size(); ++r) {
    fit.probabilities += weights[r] * softmax(powers[r] * readings[r].scores);
    const double share = readings[r].counts_votes ? 1 : 0;
    unvoted.probabilities +=
        weights[r] * softmax(powers[r] * (readings[r].scores - share * all.votes));
    unvoted.vote_power += share * weights[r] * powers[r];
    Candidate& candidate = fit.candidates.emplace_back(Candidate{readings[r].name, weights[r]});
    if (tried.empty()) continue;
    const Trials& trials = rivals.trials[r];
    const arma::vec shares = arma::normalise(trials.weights, 1);
    candidate.accuracy = arma::dot(shares, trials.hits());
    candidate.brier_score = arma::dot(shares, trials.brier_scores());
  }
  if (!tried.empty()) {
    fit.held_out.zeros(arma::size(held.votes));
    fit.held_out.cols(arma::sort(tried)) = rivals.blended_trials().probabilities;
  }
  return unvoted;
}

/// A model of the features alone, which learns these probabilities. Null if there are none.
ModelPtr student_of(const arma::mat& probabilities, const Problem& problem, const Context& context,
                    Summary& summary) {
  if (problem.features.dimensions() == 0) return nullptr;
  if (context.answers_only) {
    const arma::mat none(probabilities.n_rows, problem.features.dimensions());
    return std::make_shared<LinearModel>(Affine{none, arma::vec(none.n_rows)});
  }
  Fit lesson{.probabilities = probabilities};
  distill(lesson, problem, context);
  // Its warning is that it knows less than the fit, which here had the votes.
  lesson.summary.warnings.clear();
  adopt(summary, lesson.summary);
  return lesson.model;
}

}  // namespace

Fit fit_with_votes(const Auto& method, const Problem& given, const Context& context) {
  if (method.options().without == AutoPart::distillation) {
    fail<OptionError>(
        "auto:without=distillation cannot go with {}, since only a student can answer new rows",
        option("votes"));
  }
  const std::size_t folds = method.options().folds;
  Problem problem = given;
  problem.votes = among_classes(given.votes, given.labels.classes());
  Fit fit{.folds = folds};
  const VoteEm em(problem, {}, context, fit.summary);
  auto [whole, course] = em.fit(problem.labels);
  fit.summary.iterations = course.trace.size();
  fit.summary.stop_reason = course.converged ? "reached the tolerance" : "stopped as planned";

  Testimony all{arma::repmat(arma::log(whole.priors), 1, problem.labels.rows()),
                std::move(whole.of_votes)};
  if (em.has_features()) all.features = std::move(whole.of_features);
  arma::uvec tried;
  Testimony held = held_out_testimony(em, problem, folds, tried, context);
  const std::optional<Fit> plain =
      em.has_features() ? fit_of_true_labels(method, problem, context) : std::nullopt;
  if (plain) {
    add_true_labels(*plain, problem.labels, whole.priors, all, held);
    fit.baseline = plain->baseline;
    fit.summary.graph_seconds += plain->summary.graph_seconds;
  }
  const Unvoted unvoted =
      blend_readings(all, held, tried, credibility(em, problem.labels), problem, fit);
  if (tried.empty()) {
    fit.summary.warnings.emplace_back(
        Topic::calibration,
        "no true label can check the confidence, which is too high if the sources err alike");
  }
  whole.tables.weights *= unvoted.vote_power;
  whole.tables.silence *= unvoted.vote_power;
  // The answers teach more than the features' own part, but a student of those alone learns the
  // votes' noise, and is then too sure to heed a new row's votes.
  const arma::mat lesson = (fit.probabilities + unvoted.probabilities) / 2;
  fit.model = std::make_shared<VoteModel>(student_of(lesson, problem, context, fit.summary),
                                          arma::normalise(arma::sum(unvoted.probabilities, 1), 1),
                                          whole.tables);
  return fit;
}

}  // namespace semisup
