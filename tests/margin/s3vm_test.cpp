#include <algorithm>
#include <boost/test/data/test_case.hpp>
#include <semisup/s3vm.hpp>

#include "data/expected_shares.hpp"
#include "data/nystroem.hpp"
#include "learners/margin/hinge.hpp"
#include "learners/margin/separation.hpp"
#include "margin/problems.hpp"

namespace semisup::testing {
namespace {

const std::vector<std::string> kernel_names{"linear", "rbf"};

double hinge_of(const arma::vec& scores, const arma::vec& target) {
  arma::mat copy = scores;
  return hinge_in_place(copy, target, {1});
}

/// Parallel bars of four rows, each labeled at the opposite end from the one before.
Problem parallel_bars(std::size_t classes, std::uint64_t seed) {
  arma::mat samples = 0.05 * Random(seed).normal(2, 4 * classes);
  std::vector<Label> labels(samples.n_cols);
  for (std::size_t k = 0; k < classes; ++k) {
    for (std::size_t i = 0; i < 4; ++i) samples.col(4 * k + i) += arma::vec{1.0 * i, 1.8 * k};
    labels[4 * k + (k % 2 == 0 ? 0 : 3)] = k;
  }
  return {samples, labels};
}

/// Of all ways to give each class three more rows, the one on which an SVM has the least loss.
std::vector<std::size_t> best_labeling(const Problem& problem, double regularization) {
  const arma::uvec open = problem.labels.unlabeled_rows();
  std::vector<std::size_t> guess(open.n_elem);
  for (std::size_t i = 0; i < guess.size(); ++i) guess[i] = i / 3;
  std::vector<std::size_t> labeling(problem.labels.rows());
  for (const std::size_t row : problem.labels.labeled_rows()) labeling[row] = *problem.labels[row];

  std::pair best{arma::datum::inf, labeling};
  do {
    for (std::size_t i = 0; i < guess.size(); ++i) labeling[open[i]] = guess[i];
    const Labels labels(std::vector<Label>(labeling.begin(), labeling.end()));
    const Fit fit = Svm({.regularization = regularization}).fit({problem.features, labels});
    best = std::min(best, {fit.summary.objective.back(), labeling});
  } while (std::ranges::next_permutation(guess).found);
  return best.second;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(margins)

BOOST_AUTO_TEST_CASE(the_hinge_has_its_closed_form) {
  for (const double lead : {-3.0, -1.0, -0.4, 0.0, 0.7, 1.0, 5.0}) {
    const double expected = lead < -1 ? -lead : std::pow(std::max(0.0, 1 - lead), 2) / 4;
    BOOST_TEST(std::abs(hinge_of({2 + lead, 2}, {1, 0}) - expected) < 1e-14);
  }
  BOOST_TEST(std::abs(hinge_of({0, 1, -4, 0}, {0, 1, 0, 0})) < 1e-14);
  BOOST_TEST(std::abs(hinge_of({3, 3, 3, 3}, {0, 1, 0, 0}) - 0.375) < 1e-14);
}

BOOST_AUTO_TEST_CASE(two_points_give_the_closed_form_machine) {
  // The lead t at ±1 minimizes (1 − t)² / 4 + λ t² / 4, and a lead of 1 means odds of 19 to 1.
  const Fit fit = Svm({.regularization = 0.25}).fit({arma::mat{{3, 7}}, {0, 1}});
  BOOST_TEST(std::abs(fit.probabilities(1, 1) - 1 / (1 + std::pow(19, -0.8))) < 1e-6);
}

BOOST_DATA_TEST_CASE(gradients_match_finite_differences, boost::unit_test::data::xrange(4), form) {
  Problem problem = blobs_trial(40).problem;
  problem.weights = arma::linspace(0.5, 3, 40);
  if (form % 2 == 1) problem.features = arma::sp_mat(problem.features.dense());
  SvmOptions options{.kernel = form < 2 ? Kernel::linear : Kernel::rbf, .landmarks = 6};
  const Context context;
  const Machine machine(options, problem, context);
  const arma::mat point = Random(form).normal(3, machine.origin().n_cols);
  const Objective supervised = [&](const arma::mat& at, arma::mat& gradient) {
    return machine.supervised_loss(at, gradient, context);
  };
  BOOST_TEST(gradient_error(supervised, point) < 1e-6);

  const MarginScores scores(machine.problem(), problem.labels.unlabeled_rows(), context);
  Separation separation(scores, {{{0.5, 0.3, 0.2}, 0.7}, 0.2, 1e-12});
  const Objective unlabeled_loss = [&](const arma::mat& at, arma::mat& gradient) {
    return separation(at, gradient, context);
  };
  BOOST_TEST(gradient_error(unlabeled_loss, point) < 1e-6);
}

BOOST_AUTO_TEST_CASE(the_assignment_reaches_its_stated_minimum) {
  const arma::mat scores = Random(1).normal(3, 2500);
  const arma::vec shares{0.7, 0.2, 0.1};
  const auto objective = [&](const arma::mat& q) {
    const arma::vec mean = arma::mean(q, 1);
    return arma::accu(q % (0.3 * arma::log(q) - scores)) / q.n_cols +
           2 * arma::dot(mean, arma::log(mean / shares));
  };
  BalancedAssignment assignment({shares, 2}, 0.3, 1e-12);
  const double rest = assignment.solve(scores, arma::ones(1, scores.n_cols) / scores.n_cols, {});
  const arma::mat q = assignment.targets();
  BOOST_TEST(std::abs(rest - arma::dot(q, scores) / q.n_cols - objective(q)) < 1e-10);
  for (std::size_t k = 0; k < 3; ++k) {
    for (const double factor : {0.99, 1.01}) {
      arma::mat other = q;
      other.row(k) *= factor;
      BOOST_TEST(objective(arma::normalise(other, 1)) > objective(q));
    }
  }
}

BOOST_DATA_TEST_CASE(finds_the_labeling_that_enumeration_finds,
                     boost::unit_test::data::make({2, 2, 2, 2, 3}) ^
                         boost::unit_test::data::xrange(5),
                     classes, seed) {
  const Problem problem = parallel_bars(classes, seed);
  // With these weights every row counts the same, and the objective is 4 times an SVM's.
  const S3vm s3vm(
      {.regularization = 0.004, .unlabeled_weight = 3, .balance = std::vector<double>(classes, 1)});
  const auto best = best_labeling(problem, 0.001);
  BOOST_TEST(winners(s3vm.fit(problem).probabilities) == best);
  BOOST_TEST(winners(s3vm.counterpart()->fit(problem).probabilities) != best);
}

BOOST_DATA_TEST_CASE(no_unlabeled_weight_gives_the_svm, kernel_names, kernel) {
  const Trial trial = blobs_trial();
  BOOST_TEST(distance(trial.fit("s3vm:unlabeled-weight=0,kernel=" + kernel).probabilities,
                      trial.fit("svm:kernel=" + kernel).probabilities) == 0);
}

BOOST_AUTO_TEST_CASE(the_rbf_kernel_separates_two_moons) {
  double with = 0;
  double without = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    with += moons_trial(seed).score("s3vm:kernel=rbf") / 10;
    without += moons_trial(seed).score("svm:kernel=rbf") / 10;
  }
  BOOST_TEST(with >= 0.97);
  BOOST_TEST(without < 0.9);
}

BOOST_AUTO_TEST_CASE(ten_classes_gain_from_unlabeled_rows) {
  const Trial trial = digits_trial(2, 0);
  const Fit fit = trial.fit("s3vm");
  BOOST_TEST(accuracy(fit.probabilities, trial.truth) > trial.score("svm") + 0.05);
  BOOST_TEST(fit.summary.converged);
  BOOST_TEST(std::ranges::is_sorted(fit.summary.objective, std::greater{}));
}

BOOST_AUTO_TEST_CASE(many_labels_lower_the_unlabeled_weight) {
  const Trial trial = hide_labels(generate("two-moons"), 100, 0);
  BOOST_TEST(distance(trial.fit("s3vm").probabilities,
                      trial.fit("s3vm:unlabeled-weight=0.25").probabilities) == 0);
}

BOOST_AUTO_TEST_CASE(a_given_balance_binds) {
  // There is no gap, so only the balance places the boundary. A sample serves the early stages.
  const arma::mat line = arma::linspace<arma::rowvec>(0, 1, 6000);
  std::vector<Label> labels(6000);
  labels.front() = 0;
  labels.back() = 1;
  const auto classes = winners(S3vm({.balance = {3, 7}}).fit({line, labels}).probabilities);
  BOOST_TEST(std::abs(std::ranges::count(classes, 0U) / 6000.0 - 0.3) < 0.03);
  BOOST_TEST(fails_with([&] { S3vm({.balance = {1, 1, 1}}).fit({line, labels}); }, "3 classes"));
}

BOOST_AUTO_TEST_CASE(an_estimated_balance_yields_to_a_clear_gap) {
  arma::mat line = 0.3 * Random(2).normal(1, 200);
  line.tail_cols(60) += 5;
  std::vector<Label> labels(200);
  labels.front() = 0;
  labels.back() = 1;
  BOOST_TEST(std::ranges::count(winners(S3vm().fit({line, labels}).probabilities), 1U) == 60);
}

BOOST_AUTO_TEST_CASE(few_labels_say_little_about_the_shares) {
  BOOST_TEST(distance(expected_shares({0, 0, 1}), arma::vec{0.5, 0.5}) == 0);
  std::vector<Label> labels(100, 0);
  std::fill_n(labels.begin(), 10, 1);
  // χ² is 64 on one degree of freedom.
  BOOST_TEST(std::abs(expected_shares(labels)[0] - (0.5 + 0.4 * 63 / 64)) < 1e-14);
}

BOOST_AUTO_TEST_CASE(kernel_features_are_exact_on_landmarks) {
  const arma::mat x = Random(3).normal(3, 20);
  const arma::mat phi = rbf_features(x, 1.5, 20, {}).features.dense();
  arma::mat kernel(20, 20);
  for (std::size_t i = 0; i < 20; ++i) {
    kernel.row(i) = arma::exp(-arma::sum(arma::square(x.each_col() - x.col(i)), 0) / 2.25);
  }
  BOOST_TEST(distance(phi.t() * phi, kernel) < 1e-9);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
