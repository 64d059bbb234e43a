#include <boost/test/data/test_case.hpp>
#include <semisup/propagation.hpp>

#include "graph/graphs.hpp"
#include "graph/spectrum.hpp"
#include "numeric/checked.hpp"
#include "numeric/local_solve.hpp"
#include "numeric/multilevel.hpp"

namespace semisup::testing {
namespace {

void check_eigenpairs(const Graph& graph, std::size_t count) {
  const arma::mat matrix =
      arma::eye(graph.nodes(), graph.nodes()) - arma::mat(normalized_weights(graph));
  const Eigenpairs pairs = *laplacian_eigenpairs(graph, count, {});
  BOOST_TEST(pairs.converged);
  BOOST_TEST(distance(pairs.values, arma::eig_sym(matrix).head(count)) < 1e-5);
  BOOST_TEST(distance(pairs.vectors * pairs.vectors.t(), arma::eye(count, count)) < 1e-8);
  BOOST_TEST(distance(pairs.vectors * matrix, arma::diagmat(pairs.values) * pairs.vectors) < 1e-3);
}

/// Node i belongs to ring i mod `count`.
Graph rings(std::uint32_t count, std::uint32_t length) {
  std::vector<Edge> edges;
  edges.reserve(std::size_t{count} * length);
  for (std::uint32_t i = 0; i < count * length; ++i) {
    edges.push_back({i, (i + count) % (count * length), 1});
  }
  return graph_from(std::size_t{count} * length, edges);
}

Graph grid_graph(std::uint32_t side) {
  std::vector<Edge> edges;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    if (i % side > 0) edges.push_back({i - 1, i, 1});
    if (i >= side) edges.push_back({i - side, i, 1});
  }
  return graph_from(std::size_t{side} * side, edges);
}

Problem labeled_first_and_last(const Graph& graph) {
  std::vector<Label> labels(graph.nodes());
  labels.front() = 0;
  labels.back() = 1;
  return {{}, labels, graph};
}

/// The greatest among the systems, each relative to its residual at x = source.
double true_residual(const Graph& graph, const arma::vec& damping, const arma::mat& sources,
                     const arma::mat& values) {
  const arma::sp_mat matrix = normalized_weights(graph);
  const auto norms = [&](const arma::mat& x) -> arma::vec {
    arma::mat residuals = x * matrix;
    residuals.each_row() %= damping.t();
    residuals += sources - x;
    return arma::sqrt(arma::square(residuals) * (1 / (damping + 1e-100)));
  };
  return arma::max(norms(values) / norms(sources));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(solvers)

BOOST_DATA_TEST_CASE(products_and_solutions_equal_dense_ones,
                     boost::unit_test::data::make({1, 2, 7, 10, 16, 37}), height) {
  const Graph graph = random_graph(80, height);
  const arma::sp_mat matrix = normalized_weights(graph);
  Random random(height);
  const arma::mat sources = random.normal(height, 80);
  BOOST_TEST(distance(times(sources, sparse_rows(matrix), {0, matrix.n_cols}), sources * matrix) <
             1e-13);

  arma::vec damping = arma::clamp(random.normal(80, 1) + 1, 0, 1);
  const Solution solution = conjugate_gradients(
      {sparse_rows(matrix), damping, arma::sqrt(degrees(graph))}, sources, {1e-12, 500}, {});
  const arma::mat system = arma::eye(80, 80) - arma::diagmat(damping) * arma::mat(matrix);
  BOOST_TEST(distance(solution.values, arma::solve(system, sources.t()).t()) < 1e-10);
  BOOST_TEST(solution.converged);
  BOOST_TEST(solution.residual < 2e-12);
}

BOOST_AUTO_TEST_CASE(the_multilevel_map_is_symmetric_positive_and_near_the_inverse) {
  for (const Graph& graph : {path_graph(300), grid_graph(17), rings(7, 30), random_graph(200, 1)}) {
    const std::size_t n = graph.nodes();
    arma::vec damping(n, arma::fill::ones);
    damping.head(7) = arma::linspace(0.01, 0.9, 7);
    const CompressedRows matrix = sparse_rows(normalized_weights(graph));
    const Multilevel levels({matrix, damping, arma::sqrt(degrees(graph))});
    Multilevel::Workspace room = levels.workspace(n);
    arma::mat inverse(n, n);
    levels.apply(arma::diagmat(damping), inverse, room, {});
    BOOST_TEST(distance(inverse, inverse.t()) < 1e-10);
    const arma::mat root = arma::chol(arma::symmatu(inverse));
    const arma::mat system = arma::diagmat(1 / damping) - arma::mat(normalized_weights(graph));
    const arma::vec spectrum = arma::eig_sym(arma::symmatu(root * system * root.t()));
    BOOST_TEST(spectrum.min() > 0.05);
    BOOST_TEST(spectrum.max() < 2);
  }
}

BOOST_AUTO_TEST_CASE(iterations_do_not_follow_the_diameter) {
  const Fit line =
      Harmonic{{.class_mass = {ClassMass::off}}}.fit(labeled_first_and_last(path_graph(20'000)));
  BOOST_TEST(line.summary.iterations < 100);
  BOOST_TEST(distance(line.probabilities.row(1), arma::linspace<arma::rowvec>(0, 1, 20'000)) <
             1e-4);

  const Problem plane = labeled_first_and_last(grid_graph(150));
  for (const char* spec : {"harmonic", "soft-harmonic", "poisson"}) {
    const Fit fit = make_learner(spec)->fit(plane, {.threads = 1});
    BOOST_TEST(fit.summary.iterations < 70, spec);
    BOOST_TEST(fit.summary.figures.at("residual") < 1.01e-6, spec);
    BOOST_TEST(distance(make_learner(spec)->fit(plane, {.threads = 2}).probabilities,
                        fit.probabilities) == 0);
  }
}

BOOST_AUTO_TEST_CASE(singular_systems_on_several_components_are_solved_to_the_end) {
  const Graph graph = rings(3, 2000);
  arma::mat sources(2, graph.nodes());
  sources.cols(0, 2).ones();
  sources.row(0).cols(3000, 3002).fill(-1);
  sources.row(1).cols(300, 302).fill(-1);
  const arma::vec damping(graph.nodes(), arma::fill::ones);
  const Solution solution = conjugate_gradients(
      {sparse_rows(normalized_weights(graph)), damping, arma::sqrt(degrees(graph))}, sources,
      {1e-11, 200}, {});
  BOOST_TEST(solution.converged);
  BOOST_TEST(true_residual(graph, damping, sources, solution.values) < 1e-10);
}

BOOST_AUTO_TEST_CASE(many_classes_are_solved_only_where_their_scores_matter) {
  const Graph graph = grid_graph(112);
  const CompressedRows matrix = sparse_rows(normalized_weights(graph));
  const arma::uvec nodes = Random(1).sample(graph.nodes(), 83);
  arma::mat sources(nodes.n_elem, graph.nodes());
  sources.cols(nodes) = arma::diagmat(arma::logspace(-3, 0, nodes.n_elem));
  for (const double alpha : {0.5, 0.95}) {
    arma::vec damping(graph.nodes(), arma::fill::value(alpha));
    damping(nodes.head(20)).zeros();
    const Solution solution =
        solve_near_sources({matrix, damping, arma::sqrt(degrees(graph))}, sources, {1e-6, 500}, {});
    const double residual = true_residual(graph, damping, sources, solution.values);
    BOOST_TEST(residual <= 1.0001 * solution.residual);
    BOOST_TEST(solution.residual <= 1e-6);
    if (alpha == 0.5) BOOST_TEST(solution.unknowns < sources.n_elem / 2);
    BOOST_TEST(solution.converged);
  }
}

BOOST_AUTO_TEST_CASE(eigenpairs_equal_dense_ones) {
  check_eigenpairs(random_graph(30, 1), 30);
  check_eigenpairs(random_graph(300, 2), 12);
  check_eigenpairs(build_graph(Random(3).normal(2, 400)), 30);
  check_eigenpairs(graph_from(5, {{0, 3, 2}}), 5);
}

BOOST_AUTO_TEST_CASE(repeated_eigenvalues_are_all_found) {
  check_eigenpairs(rings(10, 20), 30);
  check_eigenpairs(rings(1, 300), 9);
  check_eigenpairs(Graph(arma::sp_mat(arma::mat(arma::ones(120, 120)))), 6);
  std::vector<Edge> star;
  for (std::uint32_t i = 1; i < 150; ++i) star.push_back({0, i, 1});
  check_eigenpairs(graph_from(150, star), 6);
}

BOOST_AUTO_TEST_CASE(a_failed_factorization_is_a_numerical_error) {
  BOOST_TEST(fails_with<NumericalError>(
      [] { solve_positive(arma::ones(2, 2), arma::eye(2, 1), "this"); }, "of this"));
  arma::vec values;
  arma::mat vectors;
  const arma::mat broken(2, 2, arma::fill::value(arma::datum::inf));
  BOOST_TEST(fails_with<NumericalError>(
      [&] { symmetric_eigenpairs(values, vectors, broken, "that"); }, "of that"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
