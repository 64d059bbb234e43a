#include <semisup/dataset.hpp>
#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "model/kinds.hpp"
#include "model/tempered_model.hpp"
#include "support/checks.hpp"
#include "validation/calibration.hpp"
#include "validation/folds.hpp"
#include "validation/weighting.hpp"

namespace semisup::testing {
namespace {

/// Trials of class 0 that got these probabilities for it.
Trials trials_with(const arma::rowvec& right) {
  return {arma::join_cols(right, 1 - right), arma::uvec(right.n_elem)};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(validation)

BOOST_AUTO_TEST_CASE(the_weights_minimize_their_objective_by_brute_force) {
  for (const double rate : {0.5, 3.0, 300.0}) {
    Random random(1);
    const arma::mat right = arma::normcdf(random.normal(2, 50) + 0.5);
    Rivals rivals{.rate = rate};
    rivals.add(1, trials_with(right.row(0)));
    rivals.add(3, trials_with(right.row(1)));
    const auto brier = [](const arma::rowvec& p) {
      return arma::mean(trials_with(p).brier_scores());
    };
    const arma::vec tried = arma::linspace(0.0005, 0.9995, 1000);
    arma::vec objective = tried;
    objective.transform([&](double w) {
      const double loss = brier(w * right.row(0) + (1 - w) * right.row(1)) +
                          w * brier(right.row(0)) + (1 - w) * brier(right.row(1));
      return w * std::log(w) + (1 - w) * std::log((1 - w) / 3) + rate * std::sqrt(50) * loss / 2;
    });
    BOOST_TEST(std::abs(rivals.weights()[0] - tried[objective.index_min()]) < 0.001);
  }
}

BOOST_AUTO_TEST_CASE(a_trial_does_not_weigh_its_own_blend) {
  Rivals rivals{.rate = 3.5};
  rivals.add(1, trials_with({1.0, 0.5}));
  rivals.add(3, trials_with({0.0, 0.5}));
  BOOST_TEST(rivals.weights()[0] > 0.8);
  // The second trial is a tie, so only the priors weigh the first.
  BOOST_TEST(std::abs(rivals.blended_trials().probabilities(0, 0) - 0.25) < 1e-12);
}

BOOST_AUTO_TEST_CASE(nor_does_its_unit_or_a_prior_that_saw_its_label) {
  Trials good = trials_with({1.0, 1.0, 0.5});
  Trials bad = trials_with({0.0, 0.0, 0.5});
  good.units = bad.units = {0, 0, 1};
  Rivals rivals{.rate = 3.5};
  rivals.add(100, good, {1, 1, 100});
  rivals.add(3, bad);
  BOOST_TEST(std::abs(rivals.blended_trials().probabilities(0, 0) - 0.25) < 1e-12);
}

BOOST_AUTO_TEST_CASE(calibration_undoes_a_known_distortion) {
  Random random(1);
  const arma::mat truth = arma::normalise(arma::exp(random.normal(3, 4000)), 1);
  arma::uvec classes(truth.n_cols);
  for (std::size_t i = 0; i < truth.n_cols; ++i) classes[i] = random.weighted(truth.col(i));
  const double power = cross_calibration({tempered(truth, 4), classes}, {1, 1}).inverse_temperature;
  BOOST_TEST(std::abs(4 * power - 1) < 0.15);
}

BOOST_AUTO_TEST_CASE(calibrating_cures_overconfidence_and_keeps_the_classes) {
  const LearnerPtr bold = make_learner("em:unlabeled-weight=1,max-iterations=20");
  const Problem digits = read_dataset("datasets/digits.csv").problem;
  const Labels& truth = digits.labels;
  double raw_excess = 0;
  double excess = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Problem problem{digits.features, keep_per_class(truth, 20, seed)};
    const Fit raw = Pipeline{{.method = bold}}.fit(problem);
    const Fit fit = Pipeline{{.method = bold, .calibrate = true}}.fit(problem);
    BOOST_TEST(winners(fit.probabilities) == winners(raw.probabilities));
    BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(problem.features),
                        fit.probabilities) < 1e-9);
    const arma::uvec rows = problem.labels.unlabeled_rows();
    const auto excess_of = [&](const arma::mat& probabilities) {
      return arma::mean(arma::max(probabilities, 0)) - accuracy(probabilities, truth.select(rows));
    };
    raw_excess += excess_of(raw.probabilities.cols(rows)) / 4;
    excess += excess_of(fit.probabilities.cols(rows)) / 4;
  }
  BOOST_TEST(raw_excess > 0.05);
  BOOST_TEST(std::abs(excess) < raw_excess / 2);
}

BOOST_AUTO_TEST_CASE(the_most_classes_are_dealt_with_sources_that_mix_them) {
  constexpr std::size_t classes = 10'000;
  std::vector<Label> labels(2 * classes);
  for (std::size_t row = 0; row < labels.size(); ++row) labels[row] = row % classes;
  const Problem problem{.features = Random(1).normal(1, labels.size()),
                        .labels = labels,
                        .groups = arma::regspace<arma::uvec>(0, labels.size() - 1) / 100};
  const std::vector<Fold> folds = problem_folds(problem, 4, 0);
  BOOST_TEST(folds.size() == 4U);
  for (const Fold& fold : folds) BOOST_TEST(fold.training.counts().min() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
