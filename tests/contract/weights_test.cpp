// Row weights, and copies of a row.

#include <boost/test/data/test_case.hpp>
#include <semisup/method.hpp>

#include "contract/problems.hpp"
#include "numeric/view.hpp"

namespace semisup::testing {
namespace {

/// Those whose objective has one minimum, and EM. Their tolerances are tight enough to compare.
const std::vector<std::string> exactly_weighted{"logistic:tolerance=1e-7",
                                                "svm:tolerance=1e-7",
                                                "lda",
                                                "em",
                                                "naive-bayes",
                                                "knn",
                                                "harmonic:tolerance=1e-9",
                                                "soft-harmonic:tolerance=1e-9",
                                                "spreading:tolerance=1e-9",
                                                "poisson:tolerance=1e-9",
                                                "laprls",
                                                "entropy:tolerance=1e-7",
                                                "pipeline:method=em,scale=standard"};

/// Two labeled rows and ten others.
arma::uvec heavy_rows(const Labels& labels) {
  return arma::join_cols(labels.labeled_rows().head(2), labels.unlabeled_rows().head(10));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(row_weights)

BOOST_DATA_TEST_CASE(unit_weights_change_nothing, method_names(), name) {
  Problem problem = overlapping(1);
  const Fit plain = make_learner(name)->fit(problem);
  problem.weights.ones(90);
  BOOST_TEST(distance(make_learner(name)->fit(problem).probabilities, plain.probabilities) == 0);
}

BOOST_DATA_TEST_CASE(the_scale_of_relative_weights_does_not_matter, method_names(), name) {
  Problem problem = overlapping(1);
  const auto with = [&](const arma::vec& weights) {
    problem.weights = weights;
    return make_learner(name)->fit(problem).probabilities;
  };
  BOOST_TEST(distance(with(arma::ones(90) / 90), with({})) == 0);
  const arma::vec shares = arma::normalise(arma::linspace(1, 3, 90), 1);
  BOOST_TEST(distance(with(shares), with(4096 * shares)) == 0);
}

BOOST_DATA_TEST_CASE(a_weight_of_3_is_three_copies, exactly_weighted, spec) {
  Problem problem = overlapping(2);
  const arma::uvec heavy = heavy_rows(problem.labels);
  const LearnerPtr learner = make_learner(spec);
  const Fit plain = learner->fit(problem);
  const Fit copied = learner->fit(problem.select(arma::join_cols(sequence(90), heavy, heavy)));
  problem.weights.ones(90);
  problem.weights(heavy).fill(3);
  const Fit weighted = learner->fit(problem);
  BOOST_TEST(distance(weighted.probabilities, copied.probabilities.head_cols(90)) < 1e-4);
  BOOST_TEST(distance(weighted.probabilities, plain.probabilities) > 1e-2);
  const Features fresh = overlapping(3).features;
  BOOST_TEST(distance(weighted.model->predict(fresh), copied.model->predict(fresh)) < 1e-4);
}

BOOST_DATA_TEST_CASE(the_heavier_of_two_labels_leads, method_names(), name) {
  Problem problem = overlapping(4);
  const arma::uvec first = problem.labels.labeled_rows().head(1);
  // The same row stands again, with another label.
  std::vector<Label> labels(91);
  for (std::size_t row = 0; row < 90; ++row) labels[row] = problem.labels[row];
  const std::size_t own = *labels[first[0]];
  labels[90] = (own + 1) % 3;
  problem = problem.select(arma::join_cols(sequence(90), first)).with_labels(labels);
  const auto lead_with_weight_on = [&](std::size_t row) {
    problem.weights.ones(91);
    problem.weights[row] = 20;
    const arma::vec answer = make_learner(name)->fit(problem).probabilities.col(90);
    return answer[own] - answer[*labels[90]];
  };
  BOOST_TEST(lead_with_weight_on(first[0]) > lead_with_weight_on(90));
}

BOOST_DATA_TEST_CASE(a_weight_of_0_leaves_the_row_out, method_names(), name) {
  Problem problem = overlapping(5);
  const arma::uvec idle = heavy_rows(problem.labels).tail(11);
  problem.weights.ones(90);
  problem.weights(idle).zeros();
  const arma::uvec kept = arma::find(problem.weights);
  const Fit fit = make_learner(name)->fit(problem);
  const Fit without = make_learner(name)->fit(problem.select(kept));
  BOOST_TEST(distance(fit.probabilities.cols(kept), without.probabilities) < 1e-12);
  BOOST_TEST(distance(fit.probabilities.cols(idle),
                      without.model->predict(problem.features.select(idle))) < 1e-12);
}

BOOST_DATA_TEST_CASE(equal_rows_get_equal_answers, method_names(), name) {
  const Problem drawn = overlapping(8);
  // Fifteen copies of an unlabeled row, and three unlabeled copies of a labeled one.
  const arma::uvec open = drawn.labels.unlabeled_rows();
  const arma::uvec labeled = drawn.labels.labeled_rows();
  arma::uvec source = sequence(90);
  source(open.head(15)).fill(open[0]);
  source(open.tail(3)).fill(labeled[0]);
  const Fit fit = make_learner(name)->fit(drawn.with_features(drawn.features.select(source)));
  BOOST_TEST(distance(fit.probabilities, fit.probabilities.cols(source)) < 1e-9);
}

BOOST_AUTO_TEST_CASE(bad_weights_are_refused) {
  const auto refused = [](const arma::vec& weights, const char* words) {
    const Problem problem{
        .features = arma::mat{{0, 1, 2}}, .labels = {0, 1, 1}, .weights = weights};
    return fails_with([&] { make_learner("logistic")->fit(problem); }, words);
  };
  BOOST_TEST(refused({1, 2}, "2 weights for 3 rows"));
  BOOST_TEST(refused({1, -2, 1}, "row 1 has the weight -2"));
  BOOST_TEST(refused({1, 1, arma::datum::nan}, "row 2 has the weight nan"));
  BOOST_TEST(refused({0, 0, 0}, "every weight is zero"));
  BOOST_TEST(refused({0, 1, 1}, "one class"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
