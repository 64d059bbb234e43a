#include <semisup/advice.hpp>
#include <semisup/pipeline.hpp>
#include <set>

#include "advice/clumps.hpp"
#include "support/checks.hpp"

namespace semisup::testing {

BOOST_AUTO_TEST_SUITE(rounds)

BOOST_AUTO_TEST_CASE(with_no_labels_the_first_pick_is_the_medoid) {
  const Clumps clumps(arma::zeros(3, 1), {60});
  arma::vec sums(60);
  for (std::size_t row = 0; row < 60; ++row) {
    sums[row] = arma::accu(arma::square(clumps.samples.each_col() - clumps.samples.col(row)));
  }
  const Suggestion first = suggest(clumps.labeled({}), {}, 1).at(0);
  BOOST_TEST(first.row == sums.index_min());
  BOOST_TEST(first.covers == 60);
  BOOST_TEST(first.uncertainty == 1);
}

BOOST_AUTO_TEST_CASE(the_first_picks_find_every_clump_however_small) {
  const Clumps clumps({{0, 20, 0, 20}, {0, 0, 20, 20}}, {300, 200, 100, 6});
  for (const arma::uvec& labeled : {arma::uvec{}, arma::uvec{0, 1}}) {
    std::set<std::size_t> found;
    for (const Suggestion& pick : suggest(clumps.labeled(labeled), {}, labeled.empty() ? 5 : 3)) {
      found.insert(clumps.truth[pick.row]);
    }
    BOOST_TEST(found.contains(0) == labeled.empty());
    BOOST_TEST((found.contains(1) && found.contains(2) && found.contains(3)));
  }
}

BOOST_AUTO_TEST_CASE(an_audit_draws_each_open_row_equally_often) {
  const Problem problem = Clumps(arma::zeros(1, 1), {10}).labeled({0});
  arma::vec drawn(10);
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    drawn(draw_audit(problem, 2, {{.row = 1}}, {.seed = seed})) += 1;
  }
  BOOST_TEST(drawn[0] + drawn[1] == 0);
  BOOST_TEST(arma::abs(drawn.tail(8) - 500).max() < 70);
  BOOST_TEST(draw_audit(problem, 100).n_elem == 9);
}

BOOST_AUTO_TEST_CASE(the_estimates_rest_on_the_audit_whatever_else_is_labeled) {
  // The 60 other labels lie on the border, where a fit is right about half the time.
  const Clumps clumps({{-2.5, 2.5}}, {2000, 2000});
  const arma::uvec by_margin = arma::sort_index(arma::abs(clumps.samples.row(0)));
  const arma::uvec audit = draw_audit(clumps.labeled(by_margin.head(60)), 80);
  Problem problem = clumps.labeled(arma::join_cols(by_margin.head(60), audit));
  problem.audited.zeros(4000);
  problem.audited(audit).ones();
  const Fit fit = Pipeline({.method = make_learner("lda"), .precision = 0.9}).fit(problem);
  const Assessment& assessment = *fit.summary.assessment;
  BOOST_TEST(assessment.accuracy->low > 0.93);
  BOOST_TEST(assessment.accepted->share > 0.9);
  BOOST_TEST(to_string(assessment.basis->sampling) == "audit");
  BOOST_TEST(assessment.basis->labels == 80);
}

BOOST_AUTO_TEST_CASE(the_curve_rises_while_labels_are_scarce_and_is_flat_after) {
  const Pipeline learner({.method = make_learner("logistic"), .assess = true});
  const auto curve_of = [&](const Clumps& clumps, std::size_t labels) {
    const Problem problem = clumps.labeled(Random(1).sample(clumps.truth.size(), labels));
    return learning_curve(problem, learner.fit(problem), learner).value();
  };
  const LearningCurve steep =
      curve_of(Clumps(0.3 * Random(2).normal(100, 4), {100, 100, 100, 100}), 64);
  BOOST_TEST(steep.points.size() == 3);
  BOOST_TEST(steep.points.at(1).labels == 32);
  BOOST_TEST(steep.points.at(0).accuracy < steep.points.at(2).accuracy - 0.1);
  BOOST_TEST(steep.forecast.value > 0.01);
  BOOST_TEST(steep.points.back().accuracy + steep.forecast.value < 1);

  const LearningCurve flat = curve_of(Clumps({{-8, 8}}, {100, 100}), 40);
  BOOST_TEST(flat.last_gain.value == 0);
  BOOST_TEST(flat.next_gain.value() == 0);
}

BOOST_AUTO_TEST_CASE(a_large_gain_is_forecast_or_left_open) {
  const Pipeline learner({.method = make_learner("logistic"), .assess = true});
  std::size_t large = 0;
  std::size_t belittled = 0;
  std::size_t within = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Clumps clumps(0.35 * Random(seed).normal(60, 4), {200, 200, 200, 200}, seed);
    const arma::uvec order = Random(seed, "labels").permutation(800);
    const auto accuracy = [&](const Fit& fit) {
      const std::vector<std::size_t> answers = winners(fit.probabilities);
      double right = 0;
      for (const std::size_t row : order.tail(700))
        right += answers[row] == clumps.truth[row] ? 1 : 0;
      return right / 700;
    };
    const Problem problem = clumps.labeled(order.head(40));
    const Fit fit = learner.fit(problem);
    const LearningCurve curve = learning_curve(problem, fit, learner, 1).value();
    const double gain = accuracy(learner.fit(clumps.labeled(order.head(80)))) - accuracy(fit);
    large += gain >= 0.05 ? 1 : 0;
    belittled += gain >= 0.05 && curve.next_gain.value_or(1) < gain / 2 ? 1 : 0;
    within += curve.forecast.low <= gain && gain <= curve.forecast.high ? 1 : 0;
  }
  BOOST_TEST(large >= 10);
  BOOST_TEST(5 * belittled <= large);
  BOOST_TEST(within >= 17);
}

BOOST_AUTO_TEST_CASE(noise_gets_no_forecast) {
  const Pipeline learner({.method = make_learner("logistic"), .assess = true});
  const Problem problem = Clumps(arma::zeros(5, 2), {200, 200}).labeled(Random(1).sample(400, 41));
  BOOST_TEST(!learning_curve(problem, learner.fit(problem), learner).value().next_gain);
}

BOOST_AUTO_TEST_CASE(one_label_a_class_gives_no_curve) {
  const Pipeline learner({.method = make_learner("lda"), .assess = true});
  const Problem problem = Clumps({{-8, 8}}, {20, 20}).labeled({0, 20});
  BOOST_TEST(!learning_curve(problem, learner.fit(problem), learner));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
