#include <boost/test/data/test_case.hpp>

#include "graph/graphs.hpp"
#include "graph/spectrum.hpp"
#include "numeric/checked.hpp"
#include "numeric/conjugate_gradients.hpp"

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

}  // namespace

BOOST_AUTO_TEST_SUITE(solvers)

BOOST_DATA_TEST_CASE(products_and_solutions_equal_dense_ones,
                     boost::unit_test::data::make({1, 2, 7, 10, 16, 37}), height) {
  const arma::sp_mat matrix = normalized_weights(random_graph(80, height));
  Random random(height);
  const arma::mat sources = random.normal(height, 80);
  BOOST_TEST(distance(times(sources, sparse_rows(matrix), {0, matrix.n_cols}), sources * matrix) <
             1e-13);

  arma::vec damping = arma::clamp(random.normal(80, 1) + 1, 0, 1);
  const Solution solution =
      conjugate_gradients(sparse_rows(matrix), damping, sources, {1e-12, 500}, {});
  const arma::mat system = arma::eye(80, 80) - arma::diagmat(damping) * arma::mat(matrix);
  BOOST_TEST(distance(solution.values, arma::solve(system, sources.t()).t()) < 1e-10);
  BOOST_TEST(solution.converged);
  BOOST_TEST(solution.residual < 2e-12);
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
