#include <semisup/generate.hpp>
#include <semisup/logistic.hpp>

#include "data/column_statistics.hpp"
#include "data/pca.hpp"
#include "data/products.hpp"
#include "data/scaling.hpp"
#include "data/targets.hpp"
#include "model/linear_model.hpp"
#include "support/checks.hpp"
#include "validation/folds.hpp"

namespace semisup::testing {

BOOST_AUTO_TEST_SUITE(data)

BOOST_AUTO_TEST_CASE(products_agree_with_plain_algebra_in_both_storages) {
  Random random(1);
  const arma::mat samples = random.normal(6, 2500).clean(0.8);
  const arma::mat left = random.normal(3, 6);
  const arma::mat right = random.normal(3, 2500);
  const arma::vec mean = arma::mean(samples, 1);
  for (const Features& features : {Features(samples), Features(arma::sp_mat(samples))}) {
    BOOST_TEST(distance(project(left, features, {}), left * samples) < 1e-12);
    BOOST_TEST(distance(weighted_sums(right, features, {}), right * samples.t()) < 1e-10);
    BOOST_TEST(distance(scatter(features, mean, {}) / 2500, arma::cov(samples.t(), 1)) < 1e-12);
    BOOST_TEST(distance(column_statistics(features, {}).variance, arma::var(samples, 1, 1)) <
               1e-12);
    const arma::mat gaps = samples.each_col() - samples.col(4);
    BOOST_TEST(distance(squared_distances(features.select({4}), features),
                        arma::sum(arma::square(gaps), 0)) < 1e-12);
  }
}

BOOST_AUTO_TEST_CASE(statistics_survive_an_offset_and_skip_gaps) {
  const double gap = arma::datum::nan;
  const Features features = arma::mat{{1e9, gap, 1e9 + 2}, {0.1, 0.1, 0.1}};
  const ColumnStatistics& statistics = column_statistics(features, {});
  BOOST_TEST(distance(statistics.mean, arma::vec{1e9 + 1, 0.1}) == 0);
  BOOST_TEST(distance(statistics.variance, arma::vec{1, 0}) == 0);
  BOOST_TEST(
      distance(scaled(features, true, {}).features.dense(), arma::mat{{-1, 0, 1}, {0, 0, 0}}) == 0);
}

BOOST_AUTO_TEST_CASE(sparse_products_hold_at_every_height_and_with_zeros) {
  Random random(2);
  const arma::mat samples = random.normal(9, 20).clean(0.8);
  const Features sparse = arma::sp_mat(samples);
  for (std::size_t height = 1; height < 80; ++height) {
    const arma::mat left = random.normal(height, 9);
    const arma::mat right = random.normal(height, 20).clean(2);
    BOOST_TEST(distance(project(left, sparse, {}), left * samples) < 1e-12);
    BOOST_TEST(distance(weighted_sums(right, sparse, {}), right * samples.t()) < 1e-12);
  }
}

BOOST_AUTO_TEST_CASE(units_differ_only_if_a_busy_column_is_narrow) {
  arma::mat samples = Random(2).normal(5, 200);
  BOOST_TEST(!units_differ(samples, {}));
  samples.row(0).zeros();
  samples(0, 7) = 0.01;
  BOOST_TEST(!units_differ(samples, {}));
  samples.row(1) *= 100;
  BOOST_TEST(units_differ(samples, {}));
}

BOOST_AUTO_TEST_CASE(principal_components_match_the_singular_values) {
  Random random(3);
  for (const std::size_t width : {20, 300}) {  // the exact way and the iterated one
    arma::mat samples = random.normal(width, 4) * random.normal(4, 100) + 7;
    samples += 0.01 * random.normal(width, 100);
    const arma::mat scores = principal_components(samples, 3, {}).features.dense();
    const arma::vec values =
        arma::svd(samples.each_col() - arma::mean(samples, 1)).eval().head_rows(3);
    BOOST_TEST(distance(scores * scores.t(), arma::diagmat(arma::square(values))) < 1e-5);
  }
}

BOOST_AUTO_TEST_CASE(infinite_features_are_refused) {
  BOOST_CHECK_THROW(Features(arma::mat{{1, arma::datum::inf}}), DataError);
}

BOOST_AUTO_TEST_CASE(generated_rows_do_not_depend_on_the_labels_kept) {
  for (const std::string& shape : shapes()) {
    const Problem all = generate(shape, {.rows = 100});
    const Problem few = generate(shape, {.rows = 100, .labels_per_class = 2});
    BOOST_TEST(distance(all.features.dense(), few.features.dense()) == 0);
    BOOST_TEST(arma::all(few.labels.counts() == 2));
    for (const std::size_t row : few.labels.labeled_rows()) {
      BOOST_TEST(*few.labels[row] == *all.labels[row]);
    }
  }
}

BOOST_AUTO_TEST_CASE(folds_hold_out_each_label_once_but_never_a_class) {
  const Labels labels{0, 1, unlabeled, 0, 0, 2, 2, 0, 0, unlabeled};
  Random random(4);
  arma::uvec times(labels.rows());
  for (const Fold& fold : label_folds(labels, 3, random)) {
    times(fold.held_out) += 1;
    BOOST_TEST(fold.training.counts().min() > 0);
    BOOST_TEST(fold.training.select(fold.held_out).labeled_rows().empty());
  }
  BOOST_TEST(arma::all(times == arma::uvec{1, 0, 0, 1, 1, 1, 1, 1, 1, 0}));
}

// At the optimum the residuals of the labeled rows sum to 0, and their moments balance the penalty.
BOOST_AUTO_TEST_CASE(logistic_regression_meets_its_optimality_conditions) {
  const Problem problem = generate("gaussians", {.rows = 90});
  const Fit fit = Logistic{{.regularization = 2, .tolerance = 1e-9}}.fit(problem);
  const arma::mat residuals = one_hot(problem.labels) - fit.probabilities;
  const double variance = std::pow(column_statistics(problem.features, {}).spread(), 2);
  BOOST_TEST(arma::abs(arma::sum(residuals, 1)).max() < 1e-5);
  BOOST_TEST(distance(residuals * problem.features.dense().t(),
                      2 * variance * fit.model_as<LinearModel>().scores().weights) < 1e-4);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
