// The assessment's parts, against closed forms and brute force.

#include <semisup/advice.hpp>
#include <semisup/logistic.hpp>

#include "assessment/acceptance.hpp"
#include "assessment/intervals.hpp"
#include "numeric/view.hpp"
#include "support/checks.hpp"
#include "validation/calibration.hpp"
#include "validation/folds.hpp"

namespace semisup::testing {
namespace {

/// Equally weighted trials of two classes. `scores` are the probabilities of class 1.
WeightedTrials two_class_trials(const arma::rowvec& scores, const arma::uvec& classes) {
  const arma::mat probabilities = arma::join_cols(1 - scores, scores);
  const arma::vec weights = arma::ones(scores.n_elem) / scores.n_elem;
  return {.trials = {probabilities, classes},
          .calibrated = probabilities,
          .weights = weights,
          .unlabeled = probabilities,
          .unlabeled_confidence = confidences_of(probabilities),
          .unlabeled_weights = weights,
          .unlabeled_size = arma::datum::inf};
}

/// Rows of class 0 and 1 in turn, in groups of `size`. The first `labeled` have their labels.
Problem grouped_rows(std::size_t rows, std::size_t size, std::size_t labeled) {
  std::vector<Label> labels(rows);
  for (std::size_t row = 0; row < labeled; ++row) labels[row] = row / size % 2;
  return {.features = Random(1).normal(2, rows), .labels = labels, .groups = sequence(rows) / size};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(figures)

BOOST_AUTO_TEST_CASE(a_rate_has_jeffreys_interval) {
  // With no trial the posterior is the arcsine law.
  const Estimate prior = binomial_estimate(0.5, 0);
  BOOST_TEST(std::abs(prior.low - std::pow(std::sin(0.025 * arma::datum::pi), 2)) < 1e-12);
  const Estimate many = binomial_estimate(0.8, 1e6);
  BOOST_TEST(std::abs(many.high - 0.8 - z90 * 0.4 / 1000) < 2e-6);
  BOOST_TEST(binomial_estimate(1, 10).high == 1);
  BOOST_TEST(binomial_estimate(0.98, 40).high == 1);
  BOOST_TEST(binomial_estimate(0.95, 40).high < 0.999);
}

BOOST_AUTO_TEST_CASE(trials_that_answer_one_another_count_half) {
  // Half are right, as with noise. A fit that learns its labels by heart mends all the others.
  WeightedTrials evidence = two_class_trials(arma::rowvec(20).ones(), sequence(20) / 10);
  BOOST_TEST(std::abs(evidence.independent_size(evidence.weights) - 20) < 1e-6);
  evidence.unstable = 1 - evidence.trials.hits();
  BOOST_TEST(std::abs(evidence.independent_size(evidence.weights) - 10) < 1e-6);
}

BOOST_AUTO_TEST_CASE(the_auc_counts_weighted_pairs) {
  Random random(2);
  const arma::rowvec scores = arma::round(4 / (1 + arma::exp(random.normal(1, 40)))) / 4;
  const arma::uvec classes = (sequence(40) > 25);
  WeightedTrials evidence = two_class_trials(scores, classes);
  evidence.weights.imbue([&] { return random.uniform(); });
  double wins = 0;
  double pairs = 0;
  for (std::size_t i = 26; i < 40; ++i) {
    for (std::size_t j = 0; j < 26; ++j) {
      const double weight = evidence.weights[i] * evidence.weights[j];
      wins += weight * (scores[i] > scores[j] ? 1 : scores[i] == scores[j] ? 0.5 : 0);
      pairs += weight;
    }
  }
  BOOST_TEST(std::abs(auc_estimate(evidence, 1)->value - wins / pairs) < 1e-12);
}

BOOST_AUTO_TEST_CASE(a_unit_counts_once) {
  WeightedTrials evidence =
      two_class_trials(arma::linspace<arma::rowvec>(0, 1, 12), arma::uvec(12));
  BOOST_TEST(std::abs(evidence.effective_size(evidence.weights) - 12) < 1e-12);
  evidence.trials.units /= 4;
  BOOST_TEST(std::abs(evidence.effective_size(evidence.weights) - 3) < 1e-12);
}

BOOST_AUTO_TEST_CASE(a_gain_needs_evidence_and_has_a_sign) {
  const auto gain = [](std::size_t trials, std::size_t hits, std::size_t baseline_hits) {
    const auto first = [&](std::size_t count) { return indicator(sequence(trials) < count, 1); };
    return gain_estimate(two_class_trials(first(hits).t(), arma::uvec(trials).ones()),
                         first(baseline_hits));
  };
  BOOST_TEST((gain(4, 4, 2).low < 0 && gain(4, 4, 2).value == 0.5));
  BOOST_TEST(gain(40, 40, 30).low > 0);
  BOOST_TEST(gain(40, 30, 40).high < 0);
}

BOOST_AUTO_TEST_CASE(a_precision_of_95_percent_takes_45_right_answers) {
  // 0.95⁴⁴ > 0.1 > 0.95⁴⁵.
  const auto threshold_of = [](std::size_t count) {
    const auto scores = arma::linspace<arma::rowvec>(0.99, 0.999, count);
    return accepting_threshold(two_class_trials(scores, arma::uvec(count).ones()), 0.95);
  };
  BOOST_TEST(!threshold_of(44));
  BOOST_TEST(threshold_of(45).value_or(0) == 0.99);
}

BOOST_AUTO_TEST_CASE(an_overconfident_fit_seldom_gets_a_promise) {
  Random random(3);
  std::size_t promises = 0;
  for (int draw = 0; draw < 400; ++draw) {
    arma::uvec classes(300);
    classes.imbue([&] { return random.uniform() < 0.949 ? 1 : 0; });
    const auto scores = arma::linspace<arma::rowvec>(0.9, 0.999, 300);
    promises += accepting_threshold(two_class_trials(scores, classes), 0.95) ? 1 : 0;
  }
  BOOST_TEST(promises <= 48);
}

BOOST_AUTO_TEST_CASE(no_trial_is_tempered_by_its_own_label) {
  const arma::rowvec scores = arma::linspace<arma::rowvec>(0.1, 0.9, 12);
  Trials trials = two_class_trials(scores, sequence(12) > 4).trials;
  trials.units /= 2;
  const Calibration before = cross_calibration(trials, loose_temperature_prior);
  trials.classes.tail(2).zeros();
  const Calibration after = cross_calibration(trials, loose_temperature_prior);
  BOOST_TEST(after.inverse_temperature < before.inverse_temperature / 1.5);
  BOOST_TEST(distance(after.probabilities.tail_cols(2), before.probabilities.tail_cols(2)) < 1e-9);
}

BOOST_AUTO_TEST_CASE(folds_keep_groups_together_and_every_class_in_training) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Problem problem = grouped_rows(80, 4, 40);
    std::vector<Label> labels(80);
    for (std::size_t row = 0; row < 40; ++row) labels[row] = row < 2 ? 2 : random.below(2);
    problem.labels = labels;
    const std::vector<Fold> folds = problem_folds(problem, 4, seed);
    BOOST_TEST(folds.size() >= 2);
    for (const Fold& fold : folds) {
      BOOST_TEST(fold.training.counts().min() > 0);
      const arma::uvec trained = problem.groups(fold.training.labeled_rows());
      BOOST_TEST(arma::intersect(trained, problem.groups(fold.held_out).eval()).eval().empty());
    }
  }
}

BOOST_AUTO_TEST_CASE(units_follow_where_the_unlabeled_rows_come_from) {
  Problem problem = grouped_rows(80, 4, 40);
  BOOST_TEST(units_of(problem).count == 10);
  BOOST_TEST(std::abs(units_of(problem).unlabeled - 10) < 1e-12);
  problem.groups.tail(40) -= 10;  // now they are further rows of the labeled groups
  BOOST_TEST(units_of(problem).single_rows());
  problem.groups.tail(16) += 10;  // and now 60% of them are
  BOOST_TEST(units_of(problem).count == 6 * 4 + 4);

  const Problem copies{arma::mat{{1, 2, 1, 2, 3, 4}}, {0, 1, 0, 1, 0, unlabeled}};
  BOOST_TEST(arma::all(units_of(copies).of_labeled == arma::uvec{0, 1, 0, 1, 2}));
}

BOOST_AUTO_TEST_CASE(a_suspect_is_judged_against_its_base_rate) {
  // Class 1 has 5% of the labels. Its first has 10%, and its second next to nothing.
  std::vector<Label> labels(100, 0);
  arma::rowvec scores(100, arma::fill::value(0.04));
  for (std::size_t row = 0; row < 5; ++row) labels[row] = 1;
  scores.head(5) = {0.1, 1e-4, 0.6, 0.5, 0.7};
  const Problem problem{Random(4).normal(2, 100), labels};
  const auto found =
      suspects(problem, {.held_out = arma::join_cols(1 - scores, scores)}, Logistic());
  BOOST_REQUIRE(found.size() == 1);
  BOOST_TEST(found[0].row == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
