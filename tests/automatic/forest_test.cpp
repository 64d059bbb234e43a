// The forest, and the kernel learner that takes its column weights from one.

#include <boost/test/data/test_case.hpp>
#include <semisup/kernel_logistic.hpp>

#include "core/random.hpp"
#include "data/rank_scores.hpp"
#include "learners/supervised/sorted_features.hpp"
#include "learners/supervised/trees.hpp"
#include "model/kernel_model.hpp"
#include "model/kinds.hpp"
#include "numeric/view.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// The class is whether the first two features agree in sign. The others are noise.
Problem checkerboard(std::size_t rows, std::size_t dimensions, std::uint64_t seed) {
  const arma::mat samples = Random(seed).normal(dimensions, rows);
  std::vector<Label> labels(rows);
  for (std::size_t i = 0; i < rows; ++i) labels[i] = samples(0, i) * samples(1, i) > 0 ? 1 : 0;
  return {samples, labels};
}

const std::vector<std::string> tree_based{"forest", "kernel-logistic"};
const std::vector<std::size_t> few_and_many{2, 40};

}  // namespace

BOOST_AUTO_TEST_SUITE(forest_and_kernel)

BOOST_DATA_TEST_CASE(learns_an_interaction_among_noise, tree_based, name) {
  const Problem fresh = checkerboard(500, 5, 2);
  const ModelPtr model = make_learner(name)->fit(checkerboard(300, 5, 1)).model;
  BOOST_TEST(accuracy(model->predict(fresh.features), fresh.labels) > 0.88);
}

BOOST_DATA_TEST_CASE(a_weight_is_so_many_copies_in_any_order, tree_based, name) {
  Problem problem = checkerboard(60, 3, 3);
  problem.labels = problem.labels.keep(sequence(40));
  const arma::uvec heavy{1, 7, 50};
  const arma::uvec rows = arma::join_cols(sequence(60), heavy, heavy);
  const Problem copied = problem.select(rows(Random(4).permutation(rows.n_elem)));
  problem.weights = problem.row_weights();
  problem.weights(heavy).fill(3);
  const LearnerPtr learner = make_learner(name);
  BOOST_TEST(distance(learner->fit(problem).probabilities,
                      learner->fit(copied).model->predict(problem.features)) < 1e-6);
}

BOOST_DATA_TEST_CASE(a_table_of_counts_gives_its_shares, tree_based, name) {
  const Fit fit = make_learner(name)->fit({.features = arma::mat{{0, 0, 1, 1}},
                                           .labels = {0, 1, 0, 1},
                                           .weights = {600, 400, 100, 900}});
  BOOST_TEST(distance(fit.probabilities.row(0), arma::rowvec{0.6, 0.6, 0.1, 0.1}) < 0.01);
}

BOOST_DATA_TEST_CASE(constant_features_give_the_class_shares, tree_based, name) {
  const Fit fit = make_learner(name)->fit(
      {.features = arma::mat{{5, 5}}, .labels = {0, 1}, .weights = {300, 100}});
  BOOST_TEST(std::abs(load_model(to_record(*fit.model))->predict(arma::mat{5.0})[0] - 0.75) < 0.01);
}

// Two classes are split by Gini impurity, and many by entropy.
BOOST_DATA_TEST_CASE(the_root_has_the_best_split_by_brute_force, few_and_many, classes) {
  std::vector<Label> labels(90);
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = static_cast<Label>(i % classes);
  Problem problem{Random(5).normal(4, labels.size()), labels};
  // Weights so heavy that every bootstrap sample is all but the same.
  problem.weights = arma::vec(labels.size(), arma::fill::value(1e14));
  const TrainingSet examples = training_set_of(problem);
  const auto impurity = [&](std::size_t feature, double threshold) {
    arma::mat counts(classes, 2);
    for (std::size_t i = 0; i < examples.size(); ++i) {
      ++counts(examples.classes[i], examples.values(feature, i) > threshold ? 1 : 0);
    }
    const arma::mat shares = arma::normalise(counts, 1);
    return classes == 2 ? arma::accu(counts % (1 - shares))
                        : -arma::accu(counts % arma::trunc_log(shares));
  };
  double least = arma::datum::inf;
  for (std::size_t j = 0; j < 4; ++j) {
    for (const double value : examples.values.row(j)) least = std::min(least, impurity(j, value));
  }
  ForestOptions options{.trees = 5, .split_features = 4};
  for (const Tree& tree : grow_forest(examples, options, {}).trees) {
    BOOST_TEST(std::abs(impurity(tree.nodes[0].feature, tree.nodes[0].threshold) - least) < 1e-9);
  }
}

BOOST_AUTO_TEST_CASE(out_of_bag_answers_do_not_know_their_labels) {
  const Problem noise{Random(6).normal(4, 400), checkerboard(400, 2, 7).labels};
  const TrainingSet examples = training_set_of(noise);
  ForestOptions options{.trees = 50};
  const arma::mat held_out = grow_forest(examples, options, {}).out_of_bag;
  BOOST_TEST(std::abs(accuracy(held_out.cols(examples.of_labeled), noise.labels) - 0.5) < 0.08);
  BOOST_TEST(accuracy(Forest{options}.fit(noise).probabilities, noise.labels) > 0.99);
}

BOOST_AUTO_TEST_CASE(nor_do_they_know_those_of_their_copies) {
  const Problem noise{Random(6).normal(4, 400), checkerboard(400, 2, 7).labels};
  Problem twice = noise.select(sequence(800) / 2);
  twice.features = arma::mat(twice.features.dense() + 1e-6 * Random(8).normal(4, 800));
  const auto accuracy_by = [&](const Units& units) {
    return accuracy(forest_out_of_bag(Forest{{.trees = 50}}, twice, units, {}).held_out,
                    twice.labels);
  };
  BOOST_TEST(accuracy_by({sequence(800), 800}) > 0.9);
  BOOST_TEST(std::abs(accuracy_by({sequence(800) / 2, 400}) - 0.5) < 0.08);
}

BOOST_AUTO_TEST_CASE(a_node_is_put_in_the_order_that_sorting_gives) {
  Random random(9);
  NodeOrder order(9000);
  for (const double floor : {-9.0, 0.0, 2.5}) {
    const arma::rowvec values =
        arma::clamp(arma::round(50 * random.normal(1, 9000)), 50 * floor, 1e9);
    const SortedFeature feature(values);
    for (const std::size_t size : {1, 40, 1500, 9000}) {
      const arma::uvec drawn = random.permutation(9000).head(size);
      const std::vector<std::uint32_t> members(drawn.begin(), drawn.end());
      order.enter(members);
      std::vector<double> found;
      for (const std::uint32_t place : order.raised_places(feature)) {
        found.push_back(values[feature.examples[place]]);
      }
      const arma::vec sorted = arma::sort(values(drawn), "descend");
      BOOST_TEST(std::ranges::equal(found, sorted(arma::find(sorted > values.min())).eval()));
    }
  }
}

BOOST_AUTO_TEST_CASE(larger_leaves_make_smaller_trees) {
  const TrainingSet examples = training_set_of(checkerboard(200, 3, 8));
  ForestOptions options{.trees = 10, .leaf_size = 40};
  for (const Tree& tree : grow_forest(examples, options, {}).trees) {
    BOOST_TEST(tree.nodes.size() <= 11);
  }
}

BOOST_AUTO_TEST_CASE(a_tree_that_loops_is_refused) {
  const arma::sp_mat shares(arma::mat{{0, 0, 1}, {0, 0, 0}});
  const Tree tree{{{1, 0, 0.5}, {1, 0, 0.2}, {}}, shares};
  BOOST_TEST(fails_with([&] { ForestModel(1, arma::uvec{0}, {tree}); }, "do not fit together"));
}

BOOST_AUTO_TEST_CASE(manhattan_distances_match_the_plain_sum) {
  const arma::mat landmarks = Random(9).normal(37, 6);
  const arma::mat points = Random(10).normal(6, 7);
  const arma::mat distances = landmark_distances(landmarks, points);
  for (std::size_t i = 0; i < points.n_cols; ++i) {
    const arma::vec sums = arma::sum(arma::abs(landmarks.each_row() - points.col(i).t()), 1);
    BOOST_TEST(distance(distances.col(i), sums) < 1e-12);
  }
}

// At the minimum, the log odds are K (y − p) · 2 / regularization and a constant.
BOOST_AUTO_TEST_CASE(the_kernel_fit_meets_its_stationarity_condition) {
  const Problem problem = checkerboard(40, 3, 11);
  const arma::mat p = KernelLogistic{{.regularization = 0.5, .least_weight = 1, .tolerance = 1e-8}}
                          .fit(problem)
                          .probabilities;
  const arma::mat z =
      RankScores(problem.features.dense(), arma::ones(40))(problem.features.dense());
  const arma::mat apart = landmark_distances(z.t(), z);
  const arma::mat kernel = 12 * arma::exp(-apart / (1.4 * arma::mean(apart.as_col()))) +
                           3 * z.t() * z / (arma::dot(z, z) / 40);
  arma::vec errors = -p.row(1).t();
  for (std::size_t i = 0; i < 40; ++i) errors[i] += *problem.labels[i];
  BOOST_TEST(arma::stddev(arma::log(p.row(1) / p.row(0)).t() - 4 * kernel * errors) < 1e-3);
}

BOOST_AUTO_TEST_CASE(column_weights_see_through_noise_and_ranks_through_skew) {
  const arma::mat samples = Random(12).normal(30, 900);
  std::vector<Label> in_band(900);
  for (std::size_t i = 0; i < 900; ++i) in_band[i] = std::abs(samples(0, i)) < 0.67 ? 1 : 0;
  const Problem problem{samples, in_band};
  const Problem few = problem.with_labels(problem.labels.keep(sequence(100)));
  const arma::mat weighted = KernelLogistic{}.fit(few).probabilities;
  const arma::mat plain = KernelLogistic{{.least_weight = 1}}.fit(few).probabilities;
  BOOST_TEST(accuracy(weighted, problem.labels) > accuracy(plain, problem.labels) + 0.05);
  const Problem skewed = few.with_features(arma::mat(arma::exp(3 * few.features.dense())));
  BOOST_TEST(distance(KernelLogistic{{.least_weight = 1}}.fit(skewed).probabilities, plain) < 0.1);
}

BOOST_AUTO_TEST_CASE(a_few_landmarks_serve_many_labels) {
  const Problem problem = checkerboard(1500, 2, 13);
  const Fit fit = KernelLogistic{{.landmarks = 60}}.fit(problem);
  BOOST_TEST(accuracy(fit.probabilities, problem.labels) > 0.95);
  BOOST_TEST(to_record(*fit.model).matrix("landmarks").n_rows == 60);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
