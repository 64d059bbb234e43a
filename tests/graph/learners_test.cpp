// Each learner against an independent implementation, and against its formula solved densely.

#include <boost/test/data/test_case.hpp>
#include <semisup/propagation.hpp>

#include "data/targets.hpp"
#include "graph/graphs.hpp"
#include "learners/graph/share_offsets.hpp"

namespace semisup::testing {
namespace {

Problem oracle_problem(const std::string& name) {
  std::vector<Label> labels;
  for (const auto& cells : read_cells("tests/oracles/" + name + "/nodes.csv")) {
    labels.push_back(cells[1].empty() ? unlabeled : Label(std::stoul(cells[1])));
  }
  std::vector<Edge> edges;
  read_numbers("tests/oracles/" + name + "/edges.csv", 0, 3).each_col([&](const arma::vec& edge) {
    edges.push_back(
        {static_cast<std::uint32_t>(edge[0]), static_cast<std::uint32_t>(edge[1]), edge[2]});
  });
  return {{}, labels, graph_from(labels.size(), edges)};
}

arma::mat oracle_answer(const std::string& name, std::size_t columns) {
  return read_numbers("tests/oracles/" + name + "/expected.csv", 1, columns);
}

arma::mat raw_probabilities(const std::string& spec, const Problem& problem) {
  const char* joint = spec.find(':') == std::string::npos ? ":" : ",";
  return make_learner(spec + joint + "class-mass=off")->fit(problem).probabilities;
}

/// Scores up to a common factor and a shift of each row, which is all that a softmax keeps.
arma::mat shape_of(arma::mat scores) {
  scores.each_row() -= arma::mean(scores, 0);
  return scores / arma::abs(scores).max();
}

/// The first seven of 40 nodes are labeled, with three classes.
struct DenseProblem {
  explicit DenseProblem(std::uint64_t seed)
      : problem{{}, first_labels({0, 1, 2, 0, 1, 0, 0}, 40), random_graph(40, seed)} {}

  static Labels first_labels(std::vector<Label> labels, std::size_t rows) {
    labels.resize(rows);
    return labels;
  }

  /// How far a method is from the solution of A F = Y, with each row's scores over their sum.
  double error(const std::string& spec, const arma::mat& system) const {
    return distance(raw_probabilities(spec + "tolerance=1e-13", problem),
                    arma::normalise(y * arma::inv(system).t(), 1));
  }

  Problem problem;
  arma::mat y = one_hot(problem.labels);
  arma::mat marks = arma::diagmat(arma::sum(y, 0));
  arma::mat identity = arma::eye(40, 40);
  arma::mat plain{laplacian(*problem.graph)};
  arma::mat normalized{laplacian(*problem.graph, Laplacian::normalized)};
};

double weight_between_classes(const arma::mat& weights, const std::vector<std::size_t>& classes) {
  double sum = 0;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) sum += classes[i] == classes[j] ? 0 : weights.at(i, j);
  }
  return sum;
}

/// The lightest cut in which each node from `first` on has one of its choices.
double lightest_cut(const arma::mat& weights, std::vector<std::size_t> classes, std::size_t first,
                    const std::function<std::vector<std::size_t>(std::size_t)>& choices) {
  if (first == classes.size()) return weight_between_classes(weights, classes);
  double best = arma::datum::inf;
  for (const std::size_t choice : choices(first)) {
    classes[first] = choice;
    best = std::min(best, lightest_cut(weights, classes, first + 1, choices));
  }
  return best;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(graph_learners)

BOOST_AUTO_TEST_CASE(harmonic_matches_its_oracle) {
  BOOST_TEST(distance(raw_probabilities("harmonic:tolerance=1e-12", oracle_problem("harmonic")),
                      oracle_answer("harmonic", 3)) < 1e-8);
}

BOOST_AUTO_TEST_CASE(spreading_matches_its_oracle) {
  BOOST_TEST(distance(raw_probabilities("spreading:alpha=0.9,tolerance=1e-12",
                                        oracle_problem("spreading")),
                      oracle_answer("spreading", 3)) < 1e-8);
}

BOOST_AUTO_TEST_CASE(poisson_matches_its_oracle) {
  const arma::mat found = raw_probabilities("poisson:tolerance=1e-12", oracle_problem("poisson"));
  BOOST_TEST(distance(shape_of(arma::log(found)), shape_of(oracle_answer("poisson", 3))) < 1e-8);
}

BOOST_AUTO_TEST_CASE(mincut_matches_its_oracle) {
  const Fit fit = Mincut{}.fit(oracle_problem("mincut"));
  BOOST_TEST(winners(fit.probabilities) ==
             arma::conv_to<std::vector<std::size_t>>::from(oracle_answer("mincut", 1)));
  BOOST_TEST(fit.summary.figures.at("cut") ==
             read_numbers("tests/oracles/mincut/expected_value.csv", 0, 1)[0]);
}

BOOST_DATA_TEST_CASE(linear_methods_equal_dense_solves, boost::unit_test::data::xrange(5), seed) {
  const DenseProblem d(seed);
  BOOST_TEST(d.error("harmonic:", d.marks + (d.identity - d.marks) * d.plain) < 1e-9);
  BOOST_TEST(d.error("soft-harmonic:smoothness=0.3,", d.marks + 0.3 * d.plain) < 1e-9);
  BOOST_TEST(d.error("soft-harmonic:smoothness=0.3,fit=all,", d.identity + 0.3 * d.plain) < 1e-9);
  BOOST_TEST(d.error("spreading:alpha=0.8,", 0.2 * d.identity + 0.8 * d.normalized) < 1e-9);

  arma::mat scores =
      (d.y.each_col() - label_shares(d.problem.labels)) * d.marks * arma::pinv(d.plain);
  scores.each_col() -= scores * d.plain.diag() / arma::trace(d.plain);
  BOOST_TEST(distance(shape_of(arma::log(raw_probabilities("poisson:tolerance=1e-13", d.problem))),
                      shape_of(scores)) < 1e-9);
}

BOOST_DATA_TEST_CASE(poisson_mbo_equals_the_dense_iteration, boost::unit_test::data::xrange(5),
                     seed) {
  const DenseProblem d(seed);
  const arma::vec degrees = d.plain.diag();
  const arma::mat sources =
      2 * arma::mean(degrees) * (d.y.each_col() - label_shares(d.problem.labels)) * d.marks;
  arma::mat heat = raw_probabilities("poisson:tolerance=1e-13", d.problem);
  for (int round = 0; round < 3; ++round) {
    heat = arma::eye(3, 3).eval().cols(arma::index_max(heat, 0));
    for (int step = 0; step < 4; ++step) heat -= (heat * d.plain - sources) / degrees.max();
  }
  const arma::mat found =
      raw_probabilities("poisson-mbo:rounds=3,steps=4,fidelity=2,tolerance=1e-13", d.problem);
  BOOST_TEST(distance(shape_of(arma::log(found)), shape_of(heat)) < 1e-9);
}

BOOST_DATA_TEST_CASE(no_assignment_with_the_same_shares_scores_more,
                     boost::unit_test::data::xrange(20), seed) {
  const arma::mat scores = Random(seed).normal(3, 9);
  const auto total = [&](const arma::uvec& classes) { return arma::trace(scores.rows(classes)); };
  arma::vec offsets(3);
  const arma::uvec found = assign_by_shares(scores, arma::ones(9), arma::vec{2, 3, 4} / 9, offsets);
  arma::uvec classes{0, 0, 1, 1, 1, 2, 2, 2, 2};
  BOOST_TEST(arma::all(arma::sort(found) == classes));
  double best = total(classes);
  while (std::ranges::next_permutation(classes).found) best = std::max(best, total(classes));
  BOOST_TEST(total(found) == best);
}

BOOST_AUTO_TEST_CASE(poisson_mbo_puts_the_border_where_the_shares_say) {
  std::vector<Label> labels(100);
  labels.front() = 0;
  labels.back() = 1;
  std::vector<std::size_t> expected(30, 0);
  expected.resize(100, 1);
  Problem problem{{}, labels, path_graph(100)};
  BOOST_TEST(winners(make_learner("poisson-mbo:shares=(3,7)")->fit(problem).probabilities) ==
             expected);
  problem.shares = {0.3, 0.7};
  BOOST_TEST(winners(PoissonMbo{}.fit(problem).probabilities) == expected);
}

BOOST_DATA_TEST_CASE(spectral_equals_kernel_ridge_regression, boost::unit_test::data::xrange(5),
                     seed) {
  const DenseProblem d(seed);
  arma::mat kernel = arma::powmat(arma::inv(d.normalized + 0.05 * d.identity), 3);
  kernel /= arma::sqrt(kernel.diag() * kernel.diag().t());
  const arma::mat scores = d.y.head_cols(7) *
                           arma::inv(kernel.submat(0, 0, 6, 6) + 0.2 * arma::eye(7, 7)) *
                           kernel.head_rows(7);
  const arma::mat found =
      raw_probabilities("spectral:power=3,epsilon=0.05,regularization=0.2", d.problem);
  BOOST_TEST(distance(shape_of(arma::log(found)), shape_of(scores)) < 1e-9);
}

BOOST_DATA_TEST_CASE(laprls_equals_the_representer_solution, boost::unit_test::data::xrange(5),
                     seed) {
  DenseProblem d(seed);
  const arma::mat points = Random(seed).normal(5, 40);
  d.problem.features = points;
  const arma::mat kernel = arma::exp(-arma::square(all_distances(points, points) / 2));
  const arma::mat system =
      d.marks * kernel / 7 + 0.01 * d.identity + 3 * d.plain * kernel / arma::trace(d.plain);
  const arma::mat targets = (d.y.each_col() - label_shares(d.problem.labels)) * d.marks;
  const arma::mat found =
      raw_probabilities("laprls:smoothness=3,regularization=0.01,kernel-width=2", d.problem);
  BOOST_TEST(distance(shape_of(arma::log(found)),
                      shape_of(arma::solve(system, targets.t()).t() * kernel)) < 1e-7);
}

BOOST_DATA_TEST_CASE(mincut_equals_brute_force, boost::unit_test::data::xrange(20), seed) {
  const Graph graph = random_graph(12, seed);
  const Fit fit = Mincut{}.fit({{}, DenseProblem::first_labels({0, 1, 1, 0}, 12), graph});
  const double best = lightest_cut(dense_weights(graph), {0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 4,
                                   [](std::size_t) { return std::vector<std::size_t>{0, 1}; });
  BOOST_TEST(weight_between_classes(dense_weights(graph), winners(fit.probabilities)) == best,
             boost::test_tools::tolerance(1e-12));
}

BOOST_DATA_TEST_CASE(no_expansion_improves_a_cut_of_many_classes,
                     boost::unit_test::data::xrange(20), seed) {
  const Graph graph = random_graph(12, seed);
  const arma::mat weights = dense_weights(graph);
  const Fit fit = Mincut{}.fit({{}, DenseProblem::first_labels({0, 1, 2, 3}, 12), graph});
  const std::vector<std::size_t> found = winners(fit.probabilities);
  BOOST_TEST(std::ranges::is_sorted(fit.summary.objective, std::greater()));
  for (std::size_t alpha = 0; alpha < 4; ++alpha) {
    BOOST_TEST(found[alpha] == alpha);
    BOOST_TEST(lightest_cut(weights, found, 4,
                            [&](std::size_t i) { return std::vector{found[i], alpha}; }) ==
                   fit.summary.figures.at("cut"),
               boost::test_tools::tolerance(1e-12));
  }
}

BOOST_AUTO_TEST_CASE(mincut_warns_if_it_only_isolates_labels) {
  const Graph complete(arma::sp_mat(arma::mat(arma::ones(60, 60))));
  const Fit fit = Mincut{}.fit({{}, DenseProblem::first_labels({0, 0, 1}, 60), complete});
  BOOST_TEST(fit.summary.warnings.at(0).text().find("isolate the labels of 1 class") !=
             std::string::npos);
  BOOST_TEST(Mincut{}.fit(oracle_problem("mincut")).summary.warnings.empty());
}

BOOST_AUTO_TEST_CASE(soft_harmonic_overrules_a_wrong_label) {
  const Problem problem{{}, {0, 0, 1, 0, 0, unlabeled, 1, 1}, path_graph(8)};
  BOOST_TEST(winners(raw_probabilities("harmonic", problem))[2] == 1);
  BOOST_TEST(winners(raw_probabilities("soft-harmonic:smoothness=2", problem))[2] == 0);
}

BOOST_AUTO_TEST_CASE(knn_weighs_its_votes) {
  const Problem problem{on_a_line({0, 3, 10, 1}), {0, 1, 1, unlabeled}};
  const arma::mat found = make_learner("knn:neighbors=2")->fit(problem).probabilities;
  BOOST_TEST(found(0, 3) == std::exp(-1) / (std::exp(-1) + std::exp(-4)),
             boost::test_tools::tolerance(1e-12));
}

BOOST_AUTO_TEST_CASE(a_solver_that_stops_early_says_so) {
  const Problem problem = oracle_problem("harmonic");
  const Summary early = Harmonic{{.solver = {.max_iterations = 3}}}.fit(problem).summary;
  BOOST_TEST(!early.converged);
  BOOST_TEST(early.figures.at("residual") > 1e-3);
  BOOST_TEST(early.warnings.at(0).text().starts_with("not converged after 3 iterations"));
  BOOST_TEST(Harmonic{}.fit(problem).summary.figures.at("residual") <= 1e-6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
