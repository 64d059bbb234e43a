#include <boost/test/data/test_case.hpp>
#include <semisup/gaussian.hpp>
#include <semisup/generate.hpp>

#include "core/random.hpp"
#include "numeric/anderson.hpp"
#include "numeric/posterior_sums_simd.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// Three classes that overlap much, so that plain EM is slow.
Problem blurred(std::size_t rows, double distance_apart = 0.9) {
  Random random(5);
  arma::mat samples = random.normal(5, rows);
  std::vector<Label> labels(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    samples(i % 3, i) += 2 * distance_apart;
    if (i < 60) labels[i] = i % 3;
  }
  return {samples, labels};
}

const std::vector<std::string> accelerated_options{"shrinkage=0,fixed-priors=false",
                                                   "covariance=diagonal", "covariance=per-class",
                                                   "tails=student"};

}  // namespace

BOOST_AUTO_TEST_SUITE(acceleration)

BOOST_AUTO_TEST_CASE(anderson_solves_a_linear_iteration_in_about_as_many_steps_as_unknowns) {
  const arma::mat slow{{0.99, 0.1, 0}, {0, 0.9, 0.2}, {0, 0, 0.5}};
  const arma::vec shift{1, 2, 3};
  Anderson anderson(5);
  arma::vec point(3);
  for (int step = 0; step < 8; ++step) {
    const arma::vec image = slow * point + shift;
    point = anderson.next(point, image).value_or(image);
  }
  BOOST_TEST(distance(point, arma::solve(arma::eye(3, 3) - slow, shift)) < 1e-4);
}

BOOST_DATA_TEST_CASE(the_maximum_is_the_same_in_fewer_steps, accelerated_options, options) {
  const Problem problem = blurred(600);
  const std::string spec = "em:unlabeled-weight=1,tolerance=1e-8," + options;
  const Fit plain = make_learner(spec + ",accelerate=false")->fit(problem);
  const Fit quick = make_learner(spec)->fit(problem);
  BOOST_TEST((plain.summary.converged && quick.summary.converged));
  BOOST_TEST(distance(quick.probabilities, plain.probabilities) < 1e-5);
  BOOST_TEST(2 * quick.summary.iterations < plain.summary.iterations);
  BOOST_TEST(arma::diff(arma::vec(quick.summary.objective)).min() > -1e-9);
}

// With classes this far apart, single precision would lose the scores, and with those nearer EM
// ends at its first step.
BOOST_AUTO_TEST_CASE(steps_in_single_precision_leave_the_objective_rising_and_the_end_exact) {
  for (const double apart : {0.9, 8.0, 3e3}) {
    const Problem problem = blurred(31'000, apart);
    GaussianEmOptions options{.shrinkage = 0, .unlabeled_weight = 1, .tolerance = 1e-9};
    const Fit quick = GaussianEm{options}.fit(problem);
    options.accelerate = false;
    const Fit plain = GaussianEm{options}.fit(problem);
    const double best = plain.summary.objective.back();
    // Far apart, the objective is a small difference of large terms.
    const double rounding = 1e-9 * (1 + apart * apart);
    BOOST_TEST(distance(quick.probabilities, plain.probabilities) < 1e-6);
    BOOST_TEST(std::abs(quick.summary.objective.back() - best) < rounding);
    BOOST_TEST(arma::diff(arma::vec(quick.summary.objective)).min() > -rounding);
    BOOST_TEST((quick.summary.objective[0] < plain.summary.objective[0]) == (apart < 100));
  }
}

// The sizes cover every remainder of the kernel's tiles.
BOOST_AUTO_TEST_CASE(the_kernel_matches_the_definition_in_each_precision) {
  Random random(1);
  for (std::size_t components = 1; components <= 11; ++components) {
    const std::size_t d = 9 * components - 8;
    const std::size_t count = 60 + 7 * components;
    const arma::fmat singles = arma::conv_to<arma::fmat>::from(random.normal(d, count) + 5);
    const arma::mat rows = arma::conv_to<arma::mat>::from(singles);
    const arma::vec center = arma::mean(rows, 1);
    const arma::mat weights = random.normal(d, components) / std::sqrt(d);
    const arma::vec bias = random.normal(components, 1);
    const arma::mat centered = rows.each_col() - center;
    const arma::mat odds = arma::exp((weights.t() * centered).eval().each_col() + bias);
    const arma::mat posteriors = arma::normalise(odds, 1);

    PosteriorTask task{d, components, center.memptr(), weights.memptr(), bias.memptr()};
    for (const RowValues values : {RowValues(rows.memptr()), RowValues(singles.memptr())}) {
      arma::mat written(components, count);
      write_posteriors(task, values, count, written.memptr());
      BOOST_TEST(distance(written, posteriors) < 1e-12);
      for (const bool single : {false, true}) {
        task.single_precision = single;
        arma::vec counts(components);
        arma::mat sums(d, components);
        const double log_sum = add_posterior_sums(task, values, std::vector(count, -1), nullptr,
                                                  counts.memptr(), sums.memptr());
        const double tolerance = single ? 1e-4 : 1e-11;
        BOOST_TEST(std::abs(log_sum - arma::accu(arma::log(arma::sum(odds, 0)))) < tolerance);
        BOOST_TEST(distance(counts, arma::sum(posteriors, 1)) < tolerance);
        BOOST_TEST(distance(sums, centered * posteriors.t()) < tolerance);
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
