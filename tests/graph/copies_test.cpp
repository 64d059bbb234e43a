// Equal rows, tied distances, row order and row weights.

#include <boost/test/data/test_case.hpp>
#include <semisup/generate.hpp>
#include <semisup/propagation.hpp>

#include "data/distinct_rows.hpp"
#include "files/record_bytes.hpp"
#include "graph/graphs.hpp"
#include "model/kinds.hpp"

namespace semisup::testing {
namespace {

const std::vector<std::string> on_given_graphs{
    "harmonic:tolerance=1e-12",
    "harmonic:tolerance=1e-12,class-mass=matched",
    "spreading:tolerance=1e-12",
    "spreading:tolerance=1e-12,class-mass=one-step",
    "soft-harmonic:tolerance=1e-12",
    "soft-harmonic:tolerance=1e-12,fit=all",
    "poisson:tolerance=1e-12",
    "poisson:tolerance=1e-12,class-mass=off",
    "poisson-mbo:tolerance=1e-12,class-mass=off",  // shares can split copies, but not a node
    "spectral",
    "spectral:eigenvectors=8",
    "mincut",
    "laprls",
    "pipeline:method=knn,scale=none,represent=diffusion"};

const std::vector<std::string> on_features{
    "knn",
    "harmonic",
    "spreading",
    "spreading:class-mass=off",
    "soft-harmonic",
    "poisson",
    "poisson-mbo",
    "spectral",
    "mincut",
    "laprls",
    "poisson:graph=mutual,weights=binary",
    "poisson:search=approximate,probes=1",
    "pipeline:method=knn,scale=standard,represent=eigenmaps",
    "pipeline:method=knn,scale=standard,represent=diffusion"};

/// Whole numbers, so that many rows are equal and many more distances are.
Problem on_a_grid(std::size_t rows) {
  const Problem drawn =
      generate("gaussians", {.rows = rows, .labels_per_class = 12, .dimensions = 4, .classes = 3});
  return {arma::mat(arma::round(drawn.features.dense())), drawn.labels};
}

/// Gives the rows weights from 1 to 3, and returns each row's number that many times.
arma::uvec weigh(Problem& problem) {
  Random random(3);
  std::vector<arma::uword> copies;
  problem.weights.set_size(problem.labels.rows());
  for (std::size_t row = 0; row < problem.labels.rows(); ++row) {
    const std::size_t count = 1 + random.below(3);
    problem.weights[row] = count;
    copies.insert(copies.end(), count, row);
  }
  return copies;
}

double weights_against_copies(const std::string& spec, const Problem& plain) {
  Problem weighted = plain;
  const arma::uvec copies = weigh(weighted);
  const Fit expected = make_learner(spec)->fit(plain.select(copies));
  const Fit found = make_learner(spec)->fit(weighted);
  const Features fresh = arma::mat(plain.features.dense() * 1.07);
  return std::max(distance(found.probabilities.cols(copies), expected.probabilities),
                  distance(found.model->predict(fresh), expected.model->predict(fresh)));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(copies_and_ties)

BOOST_AUTO_TEST_CASE(distinct_rows_come_in_one_order) {
  arma::mat points = on_a_grid(300).features.dense();
  points.col(0).zeros();
  points.col(1).fill(-0.0);
  const DistinctRows distinct(points);
  const arma::mat values = points.cols(distinct.rows);
  BOOST_TEST(distance(values.cols(distinct.numbers), points) == 0);
  BOOST_TEST(arma::accu(all_distances(values, values) == 0) == values.n_cols);
  const arma::mat shuffled = points.cols(Random(1).permutation(300));
  for (const Features& same : {Features(shuffled), Features(arma::sp_mat(shuffled))}) {
    BOOST_TEST(distance(shuffled.cols(DistinctRows(same).rows), values) == 0);
  }
}

// Two yes/no columns whose parity is the class in 85% of the rows, sorted by class.
BOOST_DATA_TEST_CASE(sorted_copies_get_the_class_of_most_of_their_labels, on_features, spec) {
  arma::mat points(2, 2000);
  std::vector<Label> truth(2000);
  for (std::size_t row = 0; row < 2000; ++row) {
    truth[row] = row < 1200 ? 0 : 1;
    const bool odd = (row >= 1200) != (row % 40 < 6);
    points(0, row) = row % 2;
    points(1, row) = (row % 2 == 1) != odd ? 1 : 0;
  }
  const Fit fit =
      make_learner(spec)->fit({points, Labels(truth).keep(Random(1).sample(2000, 500))});
  BOOST_TEST(accuracy(fit.probabilities, truth) == 0.85, boost::test_tools::tolerance(1e-12));
}

BOOST_DATA_TEST_CASE(answers_follow_from_the_rows_values, on_features, spec) {
  const Problem problem = on_a_grid(600);
  const Fit fit = make_learner(spec)->fit(problem);
  const DistinctRows distinct(problem.features);
  BOOST_REQUIRE(distinct.rows.n_elem < 550);
  BOOST_TEST(distance(fit.probabilities.cols(distinct.rows(distinct.numbers)), fit.probabilities) ==
             0);
  BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(problem.features),
                      fit.probabilities) < 1e-9);
  const arma::uvec order = Random(2).permutation(600);
  BOOST_TEST(distance(make_learner(spec)->fit(problem.select(order)).probabilities,
                      fit.probabilities.cols(order)) < 1e-6);
}

BOOST_AUTO_TEST_CASE(rows_that_tie_share_the_last_place) {
  const Problem problem{on_a_line({-2, 2, 1, 0}), {0, 1, 1, unlabeled}};
  const double last = std::exp(-4.0) / 2;
  BOOST_TEST(make_learner("knn:neighbors=2")->fit(problem).probabilities(0, 3) ==
                 last / (2 * last + std::exp(-1.0)),
             boost::test_tools::tolerance(1e-12));
  const arma::mat expected{{0, 0, 0.5, 0, 0}, {0, 0, 0.5, 0, 0}, {0.5, 0.5, 0, 0, 0}};
  const Graph graph = build_graph(on_a_line({-1, 1, 0, 7, 8}), {.kind = GraphKind::mutual,
                                                                .neighbors = 1,
                                                                .weights = EdgeWeights::binary,
                                                                .connect = false});
  BOOST_TEST(distance(dense_weights(graph).head_rows(3), expected) == 0);
}

BOOST_AUTO_TEST_CASE(rows_that_all_tie_get_a_bounded_number_of_edges) {
  BOOST_TEST(build_graph(arma::sp_mat(arma::speye(600, 600))).weights().n_nonzero < 600 * 2 * 73);
}

BOOST_AUTO_TEST_CASE(a_graph_of_rows_gives_copies_the_same_edges) {
  const arma::mat expected{{0, 1, 0.5, 0}, {1, 0, 0.5, 0}, {0.5, 0.5, 0, 1}, {0, 0, 1, 0}};
  const Graph graph =
      build_graph(on_a_line({0, 0, 1, 3}), {.neighbors = 1, .weights = EdgeWeights::binary});
  BOOST_TEST(distance(dense_weights(graph), expected) == 0);
}

BOOST_DATA_TEST_CASE(a_weight_is_that_many_copies, on_features, spec) {
  BOOST_TEST(weights_against_copies(spec, on_a_grid(150)) < 1e-6);
}

// Nothing is merged in a given graph, so the copies are an independent check of each formula.
BOOST_DATA_TEST_CASE(a_weight_is_that_many_copies_of_a_given_node, on_given_graphs, spec) {
  std::vector<Label> labels{0, 1, 2, 0, 1, 0, 0};
  labels.resize(40);
  BOOST_TEST(weights_against_copies(spec, {Random(1).normal(3, 40), labels, random_graph(40, 1)}) <
             1e-6);
}

BOOST_AUTO_TEST_CASE(the_problems_shares_count_unless_the_method_has_its_own) {
  for (const std::string name : {"harmonic", "poisson", "spectral", "laprls"}) {
    Problem problem = on_a_grid(150);
    const arma::mat expected = make_learner(name + ":shares=(7,2,1)")->fit(problem).probabilities;
    problem.shares = {0.7, 0.2, 0.1};
    BOOST_TEST(distance(make_learner(name)->fit(problem).probabilities, expected) < 1e-9);
    problem.shares = {0.1, 0.2, 0.7};
    BOOST_TEST(distance(make_learner(name)->fit(problem).probabilities, expected) > 0.1);
    BOOST_TEST(distance(make_learner(name + ":shares=(7,2,1)")->fit(problem).probabilities,
                        expected) == 0);
  }
}

BOOST_AUTO_TEST_CASE(a_sampled_model_keeps_a_small_class) {
  arma::mat points = Random(1).normal(2, 3000);
  points.tail_cols(12) += 30;
  std::vector<Label> truth(2988, 0);
  truth.resize(3000, 1);
  const Fit fit =
      make_learner("harmonic:model-rows=100")->fit({points, Labels(truth).keep({0, 2999})});
  BOOST_TEST(to_record(*fit.model).matrix("probabilities").n_cols == 100);
  BOOST_TEST(accuracy(fit.model->predict(arma::mat(points + 0.01)), truth) == 1);
  BOOST_TEST(fit.summary.notes.back().text().starts_with(
      "the model answers new rows from 100 of the 3000"));
}

BOOST_AUTO_TEST_CASE(a_matrix_that_repeats_is_saved_once) {
  const arma::mat rows = Random(1).normal(10, 100);
  Record record("many");
  for (int i = 0; i < 40; ++i) record.set(std::to_string(i), rows);
  record.set("sparse", arma::sp_mat(rows)).set("again", arma::sp_mat(rows));
  std::string bytes = "head";
  encode_record(record, bytes);
  BOOST_TEST(bytes.size() < 5 * sizeof(double) * rows.n_elem);
  const Record read = decode_record(bytes.substr(4));
  for (int i = 0; i < 40; ++i) BOOST_TEST(distance(read.matrix(std::to_string(i)), rows) == 0);
  BOOST_TEST(distance(arma::mat(read.sparse("again")), rows) == 0);
  ++bytes[bytes.size() - 8];
  BOOST_TEST(fails_with([&] { decode_record(bytes.substr(4)); }, "damaged"));
}

BOOST_AUTO_TEST_CASE(a_model_of_format_1_still_gives_ties_to_the_earlier_row) {
  const Record saved =
      to_record(*make_learner("knn:neighbors=1")->fit({on_a_line({-1, 1}), {0, 1}}).model);
  Record interpolator("interpolator");
  for (const auto& [name, value] : saved.child("interpolator").entries()) {
    if (name != "rule" && name != "masses") interpolator.set(name, value);
  }
  const arma::mat& stored = saved.matrix("probabilities");
  const Record old =
      Record("graph").set_child("interpolator", interpolator).set("probabilities", stored);
  BOOST_TEST(distance(load_model(old)->predict(on_a_line({0})), stored.col(0)) == 0);
  BOOST_TEST(load_model(saved)->predict(on_a_line({0}))[0] == 0.5);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
