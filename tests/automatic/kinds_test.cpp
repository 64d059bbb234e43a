// Kinds of data that one plain method suits, and on which `auto` must keep up with it.

#include <semisup/auto.hpp>
#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "data/component_columns.hpp"
#include "data/pca.hpp"
#include "data/scaling.hpp"
#include "data/soft_normalization.hpp"
#include "data/splits.hpp"
#include "learners/automatic/hops.hpp"
#include "model/kinds.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

const Context without_model{.answers_only = true};

/// Two classes whose means lie `gap` apart; every `period`th row is of the second.
Problem rare_second_class(std::size_t period, double gap, Random& random) {
  arma::mat samples = random.normal(4, 600);
  std::vector<Label> labels(samples.n_cols);
  for (std::size_t row = 0; row < samples.n_cols; ++row) {
    labels[row] = row % period == 0 ? 1 : 0;
    samples(0, row) += row % period == 0 ? gap : 0;
  }
  return {samples, labels};
}

double accuracy_with(const AutoOptions& options, const Problem& truth, const arma::uvec& labeled) {
  const Fit fit = Auto{options}.fit(truth.with_labels(truth.labels.keep(labeled)), without_model);
  return accuracy(fit.probabilities, truth.labels);
}

/// Each row links to the four that follow it in a ring.
Graph ring_of(std::size_t rows) {
  arma::sp_mat links(rows, rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t step = 1; step <= 4; ++step) links(row, (row + step) % rows) = 1;
  }
  return Graph(links + links.t());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kinds_of_data)

BOOST_AUTO_TEST_CASE(principal_components_keep_their_scale) {
  Random random(1);
  const arma::mat table = random.normal(12, 12) * random.normal(12, 500);
  const arma::mat components = principal_components(table, 12, {}).features.dense();
  const auto recognized = [](const arma::mat& samples) {
    return are_principal_components(column_statistics(samples, {}), samples);
  };
  BOOST_TEST(recognized(components));
  BOOST_TEST(recognized(components.head_cols(150)));
  BOOST_TEST(!units_differ(components, {}));

  // Each lacks one mark: falling variances, means of 0, or no correlation.
  const arma::mat ordered = table.rows(arma::sort_index(arma::var(table, 0, 1), "descend"));
  BOOST_TEST(!recognized(components.rows(random.permutation(12))));
  BOOST_TEST(!recognized(components + 10));
  BOOST_TEST(!recognized(ordered));
  BOOST_TEST(units_differ(arma::mat(components + 10), {}));
}

BOOST_AUTO_TEST_CASE(long_rows_get_one_length_and_short_ones_stay_short) {
  const arma::mat rows{{0, 3, 3e20}, {0, 0, 4e20}};
  const TransformPtr map = load_transform(SoftNormalization(2, 4).record());
  BOOST_TEST(distance(map->apply(rows, {}).dense(), arma::mat{{0, 0.6, 0.6}, {0, 0, 0.8}}) < 1e-12);
}

BOOST_AUTO_TEST_CASE(one_label_a_class_still_shows_which_rows_of_an_embedding_are_in_doubt) {
  Random random(7);
  const arma::mat centers = 0.35 * random.normal(300, 6);
  arma::mat samples = random.normal(300, 600);
  std::vector<Label> truth(600);
  for (std::size_t row = 0; row < 600; ++row) {
    truth[row] = row % 6;
    // Each of the last hundred lies halfway between two classes.
    samples.col(row) += (centers.col(row % 6) + centers.col((row < 500 ? row : row + 1) % 6)) / 2;
  }
  const Fit fit = Auto{{.without = AutoPart::distillation}}.fit(
      {samples, Labels(truth).keep({0, 1, 2, 3, 4, 5})});
  const arma::rowvec confidences = arma::max(fit.probabilities, 0);
  BOOST_TEST(accuracy(fit.probabilities, truth) > 0.88);
  BOOST_TEST(arma::mean(confidences.tail(100)) < arma::mean(confidences.head(500)) - 0.15);
  BOOST_TEST(std::ranges::count(fit.candidates, "forest", &Candidate::name) == 0);
  BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(samples),
                      fit.model->predict(samples)) == 0);
}

BOOST_AUTO_TEST_CASE(hops_are_means_over_the_links_at_one_size) {
  const arma::mat samples = Random(2).normal(3, 40);
  const Graph ring = ring_of(40);
  const Transformed hops = hop_features(samples, ring, {});
  const arma::mat all = hops.features.dense();
  arma::mat expected = all.head_rows(3);
  for (const std::size_t first : {3, 6}) {
    expected *= arma::mat(ring.weights());
    expected *= arma::norm(all.head_rows(3), "fro") / arma::norm(expected, "fro");
    BOOST_TEST(distance(all.rows(first, first + 2), expected) < 1e-10);
  }
  BOOST_TEST(distance(hops.transform->apply(samples, {}).dense(), all) < 1e-10);
  BOOST_TEST(hops.transform->apply(arma::mat(3, 1), {}).dense().tail_rows(6).is_zero(1e-12));
}

BOOST_AUTO_TEST_CASE(links_help_though_they_join_unlike_rows) {
  // A row's feature counts its neighbors of class 1, and says nothing of its own class.
  Random random(3);
  constexpr std::size_t rows = 500;
  arma::sp_mat links(rows, rows);
  for (std::size_t edge = 0; edge < 2 * rows; ++edge) links(edge % rows, random.below(rows)) = 1;
  const Graph graph(arma::spones(links + links.t()));
  const arma::rowvec classes = arma::round(arma::normcdf(random.normal(1, rows)));
  const arma::mat samples = (classes - 0.5) * arma::normalise(graph.weights(), 1);
  const Labels truth(std::vector<Label>(classes.begin(), classes.end()));
  const Problem problem{samples, truth.keep(random.sample(rows, 100)), graph};
  const Fit fit = Auto{{.without = AutoPart::distillation}}.fit(problem);
  BOOST_TEST(fit.candidates.front().name == "logistic (hops)");
  BOOST_TEST(accuracy(fit.probabilities, truth) > 0.8);
  const arma::mat fresh = random.normal(1, 5);
  BOOST_TEST(
      distance(load_model(to_record(*fit.model))->predict(fresh), fit.model->predict(fresh)) == 0);
}

BOOST_AUTO_TEST_CASE(one_label_more_than_the_quota_keeps_the_estimated_shares) {
  Random random(4);
  const Problem truth = rare_second_class(8, 2, random);
  const arma::uvec quota = draw_per_class(truth.labels, 15, random);
  std::size_t extra = 0;
  while (arma::any(quota == extra)) extra += 8;
  const arma::uvec more = arma::sort(arma::join_cols(quota, arma::uvec{extra}));
  const double corrected = accuracy_with({}, truth, more);
  BOOST_TEST(corrected > accuracy_with({.without = AutoPart::shares}, truth, more) + 0.02);
  BOOST_TEST(corrected > accuracy_with({}, truth, quota) - 0.02);
}

BOOST_AUTO_TEST_CASE(overlapping_classes_tell_little_of_their_shares) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Random random(seed);
    const Problem truth = rare_second_class(20, 0.5, random);
    const arma::uvec labeled = draw_per_class(truth.labels, 10, random);
    BOOST_TEST(accuracy_with({}, truth, labeled) >
               accuracy_with({.without = AutoPart::shares}, truth, labeled) - 0.05);
  }
}

BOOST_AUTO_TEST_CASE(many_labels_fit_each_class_its_own_covariance) {
  // The classes differ only in the sign of a correlation, in eight pairs of columns.
  Random random(5);
  arma::mat samples = random.normal(16, 800);
  std::vector<Label> truth(samples.n_cols);
  for (std::size_t row = 0; row < samples.n_cols; ++row) {
    truth[row] = row % 2;
    samples.col(row).tail(8) += (row % 2 == 0 ? 0.6 : -0.6) * samples.col(row).head(8);
  }
  const Fit fit = Auto{}.fit({samples, Labels(truth).keep(random.sample(800, 300))}, without_model);
  BOOST_TEST(fit.candidates.front().name == "lda, own covariances");
  BOOST_TEST(accuracy(fit.probabilities, truth) > 0.88);
}

BOOST_AUTO_TEST_CASE(the_answers_are_the_same_without_a_model) {
  Random random(6);
  const Problem truth = rare_second_class(3, 2, random);
  const Problem problem = truth.with_labels(truth.labels.keep(random.sample(600, 30)));
  BOOST_TEST(distance(Pipeline{}.fit(problem).probabilities,
                      Pipeline{}.fit(problem, without_model).probabilities) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
