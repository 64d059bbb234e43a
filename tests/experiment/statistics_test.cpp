#include "validation/statistics.hpp"

#include "core/random.hpp"
#include "experiment/measures.hpp"
#include "support/checks.hpp"
#include "validation/metrics.hpp"

// The long decimals were computed with SciPy 1.18, scikit-learn and R 4.2.

using namespace semisup;
using namespace semisup::experiment;

BOOST_AUTO_TEST_SUITE(statistics, *boost::unit_test::tolerance(1e-12))

const std::vector<double> some_differences{0.07, -0.01, 0.09, 0.02, 0.05, 0.09, -0.01};

BOOST_AUTO_TEST_CASE(the_interval_is_students) {
  const Estimate mean = mean_interval({0.81, 0.77, 0.92, 0.68, 0.85, 0.79, 0.88});
  BOOST_TEST(mean.value == 0.8142857142857143);
  BOOST_TEST(mean.low == 0.7412956864964592);
  BOOST_TEST(mean.high == 0.8872757420749694);
  BOOST_TEST(mean_interval({0.5}).value == 0.5);
  BOOST_TEST(std::isnan(mean_interval({0.5}).low));
  BOOST_TEST(std::isnan(mean_interval({}).value));
}

BOOST_AUTO_TEST_CASE(the_paired_test_is_ttest_rel) {
  BOOST_TEST(paired_p_value(some_differences) == 0.040234964200155855);
  BOOST_TEST(std::isnan(paired_p_value({0.1})));
}

BOOST_AUTO_TEST_CASE(overlapping_folds_widen_the_interval) {
  BOOST_TEST(paired_p_value(some_differences, 0.25) == 0.1668709017432848);
  BOOST_TEST(mean_interval(some_differences, 0.25).high == 0.10954108366037063);
}

BOOST_AUTO_TEST_CASE(the_chance_of_the_rows_adds_to_that_of_the_splits) {
  BOOST_TEST(paired_p_value(some_differences, 0.1, {1e-4, 29}) == 0.10403882710687094);
  // Splits that all agree leave the rows' own t interval.
  BOOST_TEST(mean_interval(std::vector(500, 0.5), 0, {0.01, 10}).high == 0.5 + 0.2228138851986274);
  BOOST_TEST(std::isnan(paired_p_value(some_differences, 0, {0, 0})));
}

BOOST_AUTO_TEST_CASE(signed_ranks_are_wilcox_test) {
  const auto [shift, p] =
      signed_rank_test({0.031, -0.012, 0.035, 0.004, 0.052, 0.02, -0.027, 0.07, 0.041, 0.066});
  BOOST_TEST(p == 0.02734375);
  BOOST_TEST(shift.value == 0.029);
  BOOST_TEST(shift.low == 0.004);
  BOOST_TEST(shift.high == 0.052);
  BOOST_TEST(signed_rank_test({1, 2, 3, 4}).p_value == 0.125);
  BOOST_TEST(std::isnan(signed_rank_test({1, 2, 3, 4, 5}).shift.low));
  BOOST_TEST(signed_rank_test({0, 0}).p_value == 1.0);
}

BOOST_AUTO_TEST_CASE(signed_ranks_with_ties_and_zeros_are_scipys) {
  BOOST_TEST(
      signed_rank_test({0.03, -0.01, 0.13 - 0.1, 0, 0.05, 0.02, -0.02, 0.07, 0.04}).p_value ==
      0.046875);
  std::vector<double> many(60);
  for (int i = 0; i < 60; ++i) many[i] = i * 7 % 23 - 9;
  BOOST_TEST(signed_rank_test(many).p_value == 0.033735606717976555);
  for (int i = 0; i < 60; ++i) many[i] = std::sin(i + 1) + 0.2;
  BOOST_TEST(std::abs(signed_rank_test(many).shift.low - 0.05591) < 2e-4);
}

BOOST_AUTO_TEST_CASE(equal_differences_get_the_sign_test) {
  BOOST_TEST(paired_p_value({0, 0, 0}) == 1.0);
  BOOST_TEST(paired_p_value({0.3 - 0.2, 0.1}) == 0.5);
  BOOST_TEST(paired_p_value(std::vector<double>(6, -0.1)) == 1.0 / 32);
}

BOOST_AUTO_TEST_CASE(holm_steps_down_and_skips_what_is_no_test) {
  const auto adjusted = holm_adjusted({0.04, 0.01, NAN, 0.03, 0.6, 0.7});
  BOOST_TEST(adjusted[0] == 0.12);
  BOOST_TEST(adjusted[1] == 0.05);
  BOOST_TEST(std::isnan(adjusted[2]));
  BOOST_TEST(adjusted[3] == 0.12);
  BOOST_TEST(adjusted[4] == 1.0);
  BOOST_TEST(adjusted[5] == 1.0);
}

BOOST_AUTO_TEST_CASE(one_in_twenty_intervals_misses) {
  Random random(1);
  int misses = 0;
  for (int draw = 0; draw < 2000; ++draw) {
    std::vector<double> values(5);
    for (double& value : values) value = random.normal();
    const Estimate mean = mean_interval(values);
    const bool missed = mean.low > 0 || mean.high < 0;
    BOOST_REQUIRE(missed == (paired_p_value(values) < 0.05));
    misses += missed ? 1 : 0;
  }
  BOOST_TEST(std::abs(misses - 100) < 30);
}

BOOST_AUTO_TEST_CASE(friedmans_test_is_exact_for_few_data_sets) {
  const Ranking ranking = rank_methods({{0.9, 0.8, 0.7, 0.8},
                                        {0.6, 0.7, 0.5, 0.4},
                                        {0.95, 0.9, 0.9, 0.9},
                                        {0.7, 0.6, 0.65, 0.5},
                                        {0.8, 0.85, 0.6, 0.7}});
  BOOST_TEST(ranking.mean_ranks == (std::vector{1.4, 2.1, 3.2, 3.3}),
             boost::test_tools::per_element());
  // By going through all 24⁴ rankings.
  BOOST_TEST(ranking.p_value == 0.02824797453703704);
  BOOST_TEST(rank_methods({4, {1, 0}}).p_value == 0.125);
  BOOST_TEST(rank_methods({{1, 1}, {0.5, 0.5}}).p_value == 1.0);
}

BOOST_AUTO_TEST_CASE(friedmans_test_of_many_rankings_is_friedmanchisquare) {
  std::vector<std::vector<double>> scores(12);
  for (int d = 0; d < 12; ++d) {
    for (int m = 0; m < 9; ++m) {
      const int score = (d * d * 3 + m * (d + 2) * 5) % 11 + m / 3;
      scores[d].push_back(score);
    }
  }
  BOOST_TEST(!rank_methods(scores).exact);
  BOOST_TEST(rank_methods(scores).p_value == 0.3964365645121972);
}

/// Each row is a part of its own, as far as there are parts.
Measurement measurement(const arma::mat& probabilities, const arma::uvec& answered,
                        const arma::uvec& truth, const arma::vec& weights = {}) {
  arma::uvec parts(truth.n_elem);
  for (std::size_t i = 0; i < parts.n_elem; ++i) parts[i] = i % max_parts;
  return measure_answers(
      {answered, probabilities},
      {probabilities.n_rows, truth,
       weights.empty() ? arma::vec(truth.n_elem, arma::fill::ones) : weights, parts});
}

Metrics measure(const arma::mat& probabilities, const arma::uvec& answered,
                const arma::uvec& truth) {
  return measurement(probabilities, answered, truth).metrics;
}

Measurement with_ties(const arma::vec& weights) {
  const arma::mat probabilities =
      arma::mat(".7 .2 .1; .1 .6 .3; .3 .4 .3; .2 .2 .6; .1 .2 .7; .5 .3 .2; .3 .6 .1").t();
  return measurement(probabilities, answers(probabilities), {0, 1, 0, 2, 1, 0, 2}, weights);
}

BOOST_AUTO_TEST_CASE(weighted_metrics_and_tied_areas_are_scikit_learns) {
  BOOST_TEST(with_ties({}).metrics.auc == 0.6527777777777778);
  const Metrics metrics = with_ties({1, 2, .5, 3, 0, 1, 4}).metrics;
  BOOST_TEST(metrics.accuracy == 0.6086956521739131);
  BOOST_TEST(metrics.balanced_accuracy == 0.7428571428571429);
  BOOST_TEST(metrics.macro_f1 == 0.6531590413943356);
  BOOST_TEST(metrics.log_loss == 1.1666327841276332);
  BOOST_TEST(metrics.auc == 0.7456975772765246);
}

BOOST_AUTO_TEST_CASE(influences_are_the_finite_differences) {
  const arma::vec weights{1, 2, .5, 3, .3, 1, 4};
  const Measurement base = with_ties(weights);
  for (std::size_t row = 0; row < weights.n_elem; ++row) {
    arma::vec more = weights;
    more[row] *= 1 + 1e-7;
    const Metrics changed = with_ties(more).metrics;
    for (const MeasureInfo& it : all_measures) {
      const double slope =
          (measured(changed, it.measure) - measured(base.metrics, it.measure)) / 1e-7;
      BOOST_TEST(std::abs(slope - measured(base.influences, it.measure)[row]) < 1e-6, it.key);
    }
  }
}

BOOST_AUTO_TEST_CASE(metrics_are_scikit_learns) {
  // Class 3 is predicted, but does not occur.
  const arma::mat probabilities =
      arma::mat(
          ".7 .2 .1 0; .1 .6 .2 .1; .3 .4 .2 .1; .2 .2 .5 .1; .1 .1 .2 .6; .5 .3 .1 .1;"
          ".05 .9 .05 0")
          .t();
  const Metrics metrics = measure(probabilities, answers(probabilities), {0, 1, 0, 2, 2, 0, 2});
  BOOST_TEST(metrics.accuracy == 0.5714285714285714);
  BOOST_TEST(metrics.balanced_accuracy == 0.6666666666666666);
  BOOST_TEST(metrics.macro_f1 == 0.45);
  BOOST_TEST(metrics.log_loss == 1.151848274162663);
  // By confidence: 0.4 wrong; 0.5 right twice; 0.6 right and wrong; 0.7 right; 0.9 wrong.
  BOOST_TEST(metrics.calibration_error == (0.4 + 1.0 + 0.2 + 0.3 + 0.9) / 7);
}

BOOST_AUTO_TEST_CASE(calibration_error_ignores_the_order_of_rows) {
  const arma::mat probabilities = arma::repmat(arma::vec{0.75, 0.25}, 1, 100);
  arma::uvec truth(100);
  truth.tail(25).fill(1);
  BOOST_TEST(measure(probabilities, answers(probabilities), truth).calibration_error == 0.0);
}

BOOST_AUTO_TEST_CASE(an_unreached_row_is_wrong_even_in_the_first_class) {
  const arma::mat probabilities{{1, 0.5}, {0, 0.5}};
  const arma::uvec answered = answers(probabilities, {1});
  BOOST_TEST(measure(probabilities, answered, {0, 0}).accuracy == 0.5);
  const arma::umat counts = confusion_matrix(answered, {0, 0}, 2);
  BOOST_TEST(arma::accu(counts != arma::umat{{1, 0, 1}, {0, 0, 0}}) == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
