#include <boost/test/data/test_case.hpp>
#include <semisup/gaussian.hpp>
#include <semisup/known_classes.hpp>
#include <semisup/logistic.hpp>

#include "generative/mixed_tables.hpp"
#include "model/kinds.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// Five clumps, of which the first `known` have twelve labels each, and the others are the rest.
std::pair<Problem, Labels> clumps_with_rest(std::size_t known) {
  arma::mat samples = Random(known).normal(5, 600) + 7 * arma::repmat(arma::eye(5, 5), 1, 120);
  std::vector<Label> truth(600);
  for (std::size_t i = 0; i < 600; ++i) truth[i] = std::min(i % 5, known);
  const arma::uvec first = sequence(60);
  const arma::uvec labeled = arma::find(first - first / 5 * 5 < known);
  return {{.features = samples, .labels = Labels(truth, known + 1).keep(labeled), .rest = true},
          truth};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(known_classes)

BOOST_DATA_TEST_CASE(shares_move_every_method, method_names(), name) {
  const Problem table = mixed_table("n", 240, 1);
  Problem problem =
      with_first_labels(table, 12).with_features(arma::mat(table.features.dense() + 6));
  const LearnerPtr learner = make_learner(name);
  problem.shares = {0.7, 0.15, 0.15};
  const Fit many = learner->fit(problem);
  problem.shares = {0.1, 0.45, 0.45};
  const Fit few = learner->fit(problem);
  const auto count = [](const arma::mat& answers) {
    return std::ranges::count(winners(answers), 0);
  };
  BOOST_TEST(count(many.probabilities) > count(few.probabilities) + 10);
  BOOST_TEST(count(load_model(to_record(*many.model))->predict(problem.features)) >
             count(few.model->predict(problem.features)));
}

BOOST_AUTO_TEST_CASE(shares_are_ems_priors_and_the_mean_answer_of_a_method_without_priors) {
  Problem problem = with_first_labels(mixed_table("n", 300, 1), 12);
  problem.shares = {0.5, 0.3, 0.2};
  BOOST_TEST(
      distance(GaussianEm{{.fixed_priors = false}}.fit(problem).model_as<GaussianModel>().priors(),
               problem.shares) < 1e-12);
  const Fit fit = Logistic{}.fit(problem);
  BOOST_TEST(distance((arma::sum(fit.probabilities.tail_cols(288), 1) + 4) / 300, problem.shares) <
             1e-5);
  BOOST_TEST(distance(fit.model->predict(problem.features), fit.probabilities) < 1e-12);
}

BOOST_AUTO_TEST_CASE(shares_and_the_rest_are_given_by_name) {
  Dataset data{.problem = {.labels = {0, 1, 2, unlabeled}},
               .schema = {.classes = {"1", "a=b", "c"}}};
  BOOST_TEST(fails_with([&] { set_shares(data, {{"cc", 0.1}}); }, "did you mean 'c'"));
  BOOST_TEST(fails_with([&] { set_shares(data, {{"1", 0.5}, {"c", 0.5}}); }, "nothing for 'a=b'"));
  BOOST_TEST(
      fails_with([&] { set_shares(data, {{"1", 0.5}, {"a=b", 0.1}, {"c", 0.1}}); }, "sum to 0.7"));
  add_rest_class(data, "other");
  set_shares(data, {{"1.0", 0.4}});
  BOOST_TEST(distance(data.problem.shares, arma::vec{0.4, 0.2, 0.2, 0.2}) < 1e-12);
}

BOOST_AUTO_TEST_CASE(the_rest_takes_the_clumps_without_labels) {
  for (const std::size_t known : {1, 3, 5}) {
    const auto [problem, truth] = clumps_with_rest(known);
    for (const char* spec : {"em", "pipeline:method=logistic"}) {
      const Fit fit = make_learner(spec)->fit(problem);
      BOOST_TEST(accuracy(fit.probabilities, truth) > 0.95, known << " known, " << spec);
      BOOST_TEST(std::abs(fit.summary.figures.at("rest_share") - (5.0 - known) / 5) < 0.06,
                 known << " known: " << fit.summary.figures.at("rest_share"));
      BOOST_TEST(fit.summary.warnings.empty());
      BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(problem.features),
                          fit.probabilities) < 1e-9);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_rest_may_have_labels) {
  const auto [problem, truth] = clumps_with_rest(2);
  BOOST_TEST(accuracy(GaussianEm{}.fit(problem.with_labels(truth)).probabilities, truth) > 0.95);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
