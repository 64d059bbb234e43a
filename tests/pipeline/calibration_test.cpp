#include <boost/test/data/test_case.hpp>
#include <semisup/generate.hpp>
#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "numeric/view.hpp"
#include "support/checks.hpp"
#include "validation/calibration.hpp"

namespace semisup::testing {
namespace {

/// Four classes that overlap, in many dimensions, where EM is far too sure.
Problem blurred_classes(std::uint64_t seed) {
  arma::mat samples = Random(seed).normal(30, 300);
  std::vector<Label> truth(300);
  for (std::size_t row = 0; row < 300; ++row) {
    truth[row] = row % 4;
    samples(row % 4, row) += 2;
  }
  return {samples, truth};
}

const std::vector<std::string> too_sure{"em:covariance-prior=weak", "self-training", "mincut"};

}  // namespace

BOOST_AUTO_TEST_SUITE(calibration)

BOOST_AUTO_TEST_CASE(the_temperature_for_a_confidence_has_its_closed_form) {
  // Odds of 81 become odds of 3 under the fourth root.
  const arma::mat sure{{81.0 / 82, 1.0 / 82}, {1.0 / 82, 81.0 / 82}};
  BOOST_TEST(std::abs(inverse_temperature_for(0.75, sure, {0.5, 0.5}) - 0.25) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_guess_has_half_the_say_beside_as_many_trials_as_it_is_worth) {
  const Trials trials{arma::mat{{0.9, 0.8, 0.3, 0.6}, {0.1, 0.2, 0.7, 0.4}}, {0, 0, 0, 1}};
  const double alone = cross_calibration(trials, loose_temperature_prior).inverse_temperature;
  const double both =
      cross_calibration(trials, loose_temperature_prior, {9, 4}).inverse_temperature;
  BOOST_TEST(std::abs(both - std::sqrt(9 * alone)) < 1e-12);
}

BOOST_DATA_TEST_CASE(few_labels_soften_a_fit_and_change_no_answer,
                     boost::unit_test::data::make(too_sure) *
                         boost::unit_test::data::make({1, 2, 12}),
                     spec, labels_per_class) {
  double raw_excess = 0;
  double excess = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Problem truth = blurred_classes(seed);
    const Problem problem = truth.with_labels(truth.labels.keep(sequence(4 * labels_per_class)));
    const Fit raw = Pipeline{{.method = make_learner(spec)}}.fit(problem);
    const Fit fit = Pipeline{{.method = make_learner(spec), .calibrate = true}}.fit(problem);
    BOOST_TEST(winners(fit.probabilities) == winners(raw.probabilities));
    BOOST_TEST(fit.summary.warnings == raw.summary.warnings);
    const arma::uvec rows = problem.labels.unlabeled_rows();
    const auto excess_of = [&](const arma::mat& probabilities) {
      return arma::mean(arma::max(probabilities, 0)) -
             accuracy(probabilities, truth.labels.select(rows));
    };
    raw_excess += excess_of(raw.probabilities.cols(rows)) / 4;
    excess += excess_of(fit.probabilities.cols(rows)) / 4;
  }
  BOOST_TEST(raw_excess > 0.1);
  BOOST_TEST(std::abs(excess) < raw_excess / 2);
}

BOOST_AUTO_TEST_CASE(clear_classes_stay_sure_with_one_label_each) {
  Problem truth = blurred_classes(1);
  arma::mat samples = truth.features.dense().head_rows(4);
  for (std::size_t row = 0; row < 300; ++row) samples(row % 4, row) += 10;
  const Fit fit = make_learner("pipeline:method=em,calibrate=true")
                      ->fit({samples, truth.labels.keep(sequence(4))});
  BOOST_TEST(arma::mean(arma::max(fit.probabilities, 0)) > 0.98);
}

BOOST_AUTO_TEST_CASE(hundreds_of_classes_with_one_label_each_are_softened_too) {
  Random random(1);
  const arma::mat samples = arma::repmat(random.normal(16, 300), 1, 5) + random.normal(16, 1500);
  std::vector<Label> labels(1500);
  for (std::size_t row = 0; row < 300; ++row) labels[row] = row;
  // The nearest label's class is right for a sixth of the rows, and lda is sure of nearly all.
  const Fit fit = make_learner("pipeline:method=lda,calibrate=true")->fit({samples, labels});
  BOOST_TEST(arma::mean(arma::max(fit.probabilities.tail_cols(1200), 0)) < 0.6);
}

BOOST_AUTO_TEST_CASE(it_works_where_only_all_labels_together_can_be_fitted) {
  // Six labels of two classes just determine the covariance of four numbers.
  const Problem problem =
      generate("gaussians", {.rows = 60, .labels_per_class = 3, .dimensions = 4, .classes = 2});
  BOOST_TEST(make_learner("pipeline:method=(lda:shrinkage=0),calibrate=true")
                 ->fit(problem)
                 .summary.figures.contains("calibration_power"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
