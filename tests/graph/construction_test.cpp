#include "graph/construction.hpp"

#include "graph/components.hpp"
#include "graph/graphs.hpp"
#include "graph/ordered_graph.hpp"
#include "numeric/view.hpp"

namespace semisup::testing {

struct Cloud {
  arma::mat points = Random(4).normal(3, 60);
  arma::mat lengths = all_distances(points, points);
  arma::mat others = 1 - arma::eye(60, 60);
  /// Column i is about row i: its distance to its 4th neighbor, and who lies within that.
  arma::mat reaches = arma::repmat(arma::sort(lengths).eval().row(4), 60, 1);
  arma::mat near = others % (lengths <= reaches);

  arma::mat built(GraphOptions options) const {
    options.neighbors = 4;
    options.connect = false;
    return dense_weights(build_graph(points, options));
  }
};

namespace {

std::size_t components_of(const Graph& graph) { return ordered(graph, {})->components.size(); }

}  // namespace

BOOST_AUTO_TEST_SUITE(construction)

BOOST_FIXTURE_TEST_CASE(each_kind_has_its_edges, Cloud) {
  const auto edges = [&](GraphKind kind) {
    GraphOptions options{.kind = kind, .weights = EdgeWeights::binary};
    if (kind == GraphKind::radius) options.radius = 1;
    return built(options);
  };
  BOOST_TEST(distance(edges(GraphKind::knn), arma::max(near, near.t())) == 0);
  BOOST_TEST(distance(edges(GraphKind::mutual), near % near.t()) == 0);
  BOOST_TEST(distance(edges(GraphKind::radius), others % (lengths <= 1)) == 0);
  BOOST_TEST(distance(edges(GraphKind::full), others) == 0);
}

BOOST_FIXTURE_TEST_CASE(weights_follow_their_formulas, Cloud) {
  const arma::mat local = arma::exp(-4 * arma::square(lengths / reaches)) / 2;
  BOOST_TEST(distance(built({}), near % local + (near % local).t()) < 1e-12);
  BOOST_TEST(distance(built({.kind = GraphKind::full}), others % (local + local.t())) < 1e-12);
  BOOST_TEST(distance(built({.weights = EdgeWeights::gaussian, .width = 2}),
                      arma::max(near, near.t()) % arma::exp(-arma::square(lengths / 2))) < 1e-12);
}

BOOST_FIXTURE_TEST_CASE(bridges_are_the_minimum_spanning_tree, Cloud) {
  const GraphOptions options{.kind = GraphKind::mutual, .neighbors = 2};
  GraphOptions apart = options;
  apart.connect = false;
  arma::mat expected = arma::sign(dense_weights(build_graph(points, apart)));
  Components components(60);
  for (const std::size_t at : arma::find(expected).eval()) components.join(at / 60, at % 60);
  BOOST_REQUIRE(components.count() > 10);
  for (const std::size_t at : arma::sort_index(lengths).eval()) {
    if (components.join(at / 60, at % 60)) expected[at] = expected(at / 60, at % 60) = 1;
  }
  BOOST_TEST(distance(arma::sign(dense_weights(build_graph(points, options))), expected) == 0);
}

BOOST_AUTO_TEST_CASE(an_approximate_graph_is_connected_too) {
  const Features points = Random(5).normal(2, 16000);
  GraphOptions options{
      .neighbors = 1, .connect = false, .search = Search::approximate, .probes = 2};
  const Context context;
  BOOST_REQUIRE(components_of(build_graph(points, options, context)) > 4096);
  options.connect = true;
  BOOST_TEST(components_of(build_graph(points, options, context)) == 1);
}

BOOST_AUTO_TEST_CASE(an_approximate_radius_graph_has_most_edges_and_no_others) {
  const Features points = Random(5).normal(3, 3000);
  GraphOptions options{
      .kind = GraphKind::radius, .radius = 0.3, .weights = EdgeWeights::binary, .connect = false};
  const arma::sp_mat exact = build_graph(points, options).weights();
  options.search = Search::approximate;
  options.probes = 6;
  const arma::sp_mat found = build_graph(points, options).weights();
  BOOST_TEST(arma::accu(found % exact) == found.n_nonzero);
  BOOST_TEST(found.n_nonzero > 0.98 * exact.n_nonzero);
}

BOOST_AUTO_TEST_CASE(thousands_of_copies_are_connected) {
  const Features answers = arma::mat(arma::sign(Random(8).normal(2, 3000)) + 1);
  for (const Metric metric : {Metric::euclidean, Metric::cosine}) {
    for (const GraphKind kind : {GraphKind::knn, GraphKind::mutual}) {
      BOOST_TEST(components_of(build_graph(answers, {.kind = kind, .metric = metric})) == 1);
    }
  }
}

BOOST_AUTO_TEST_CASE(weights_that_vanish_leave_no_row_alone) {
  const Features points = on_a_line({0, 1, 2, 1e6});
  BOOST_TEST(components_of(build_graph(points, {.weights = EdgeWeights::gaussian})) == 1);
  BOOST_TEST(build_graph(on_a_line({3})).nodes() == 1);
}

BOOST_AUTO_TEST_CASE(the_summary_tells_what_was_chosen) {
  GraphOptions options{.weights = EdgeWeights::gaussian};
  Summary summary;
  graph_of(on_a_line({0, 1, 2, 100, 101, 102}), {}, options, {}, summary);
  BOOST_TEST(*options.neighbors == 2);
  BOOST_TEST(*options.width == 1);
  BOOST_TEST(summary.figures["edges"] == 7);
  BOOST_TEST(summary.notes.at(0).text() == "joined the graph's 2 components with 1 weak edge");
}

BOOST_FIXTURE_TEST_CASE(a_cache_holds_one_graph_for_equal_features, Cloud) {
  const Context context;
  BOOST_TEST(&build_graph(points, {}, context).weights() ==
             &build_graph(points, {}, context).weights());
}

BOOST_AUTO_TEST_CASE(an_option_without_effect_is_refused) {
  BOOST_TEST(fails_with<OptionError>([] { build_graph(on_a_line({0, 1}), {.radius = 1}); },
                                     "it needs graph=radius"));
}

BOOST_AUTO_TEST_CASE(what_cannot_fit_is_refused) {
  const Features many = Random(6).normal(1, 500'000);
  const auto refused = [&](const GraphOptions& options, std::string_view words) {
    return fails_with([&] { build_graph(many, options); }, words);
  };
  BOOST_TEST(refused({.kind = GraphKind::full}, "9.0 TB of memory"));
  BOOST_TEST(refused({.kind = GraphKind::full}, "use graph=knn"));
  BOOST_TEST(refused({.kind = GraphKind::radius, .radius = 100}, "smaller radius"));
  BOOST_TEST(refused({.neighbors = 400'000}, "fewer neighbors"));
  BOOST_TEST(fails_with<OptionError>([&] { build_graph(many, {.neighbors = 0}); }, "neighbors"));
}

BOOST_AUTO_TEST_CASE(a_graph_checks_its_weights) {
  const auto refused = [](const arma::mat& weights, std::string_view words) {
    return fails_with([&] { return Graph(arma::sp_mat(weights)); }, words);
  };
  BOOST_TEST(refused({{0, -1}, {-1, 0}}, "not negative"));
  BOOST_TEST(refused({{0, 1}, {2, 0}}, "symmetric"));
  BOOST_TEST(refused({{0, 1}, {0, 0}}, "symmetric"));
  BOOST_TEST(refused({{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, "symmetric"));
  BOOST_TEST(refused(arma::ones(2, 3), "square"));
  BOOST_TEST(Graph(arma::sp_mat(arma::mat(arma::ones(3, 3)))).weights().n_nonzero == 6);
}

BOOST_AUTO_TEST_CASE(a_graph_may_be_asymmetric_by_rounding) {
  const arma::mat weights{{1, 0.3, 1e-20}, {0.3 + 1e-15, 1, 0.5}, {0, 0.5, 1}};
  const arma::mat found = dense_weights(Graph(arma::sp_mat(weights)));
  BOOST_TEST(distance(found, found.t()) == 0);
  BOOST_TEST(distance(found + arma::eye(3, 3), weights) < 1e-15);
  BOOST_TEST(
      fails_with([] { return Graph(arma::sp_mat(arma::mat{{0, 1}, {1.001, 0}})); }, "symmetric"));
}

BOOST_AUTO_TEST_CASE(threads_that_share_the_edges_make_the_same_matrix) {
  constexpr std::uint32_t nodes = 20'000;
  Random random(5);
  std::vector<Edge> edges;
  arma::sp_mat upper(nodes, nodes);
  for (std::uint32_t i = nodes - 1; i > 0; --i) {
    edges.push_back({static_cast<std::uint32_t>(random.below(i)), i, 1 + random.uniform()});
    upper(edges.back().from, i) = edges.back().value;
  }
  for (const std::size_t threads : {1, 2, 3}) {
    const arma::sp_mat error =
        symmetric_matrix(nodes, edges, {.threads = threads}) - (upper + upper.t());
    BOOST_TEST(error.n_nonzero == 0);
  }
}

BOOST_AUTO_TEST_CASE(nodes_are_ordered_one_cluster_after_another) {
  // The even nodes are one clique and the odd ones another, with an edge between 0 and 1.
  constexpr std::uint32_t size = 50;
  std::vector<Edge> edges{{0, 1, 1}};
  for (std::uint32_t i = 0; i < 2 * size; ++i) {
    for (std::uint32_t j = i + 2; j < 2 * size; j += 2) edges.push_back({i, j, 1});
  }
  const auto graph = ordered(graph_from(2 * size + 1, edges), {});
  BOOST_TEST(graph->components.size() == 2);
  BOOST_TEST(arma::all(arma::sort(graph->rows) == sequence(2 * size + 1)));
  for (std::uint32_t i = 0; i < 2 * size; ++i) BOOST_TEST(graph->rows[i] % 2 == i / size);
}

BOOST_AUTO_TEST_CASE(smoothness_is_the_laplacians_quadratic_form) {
  const Graph graph = graph_from(4, {{0, 1, 1}, {1, 2, 3}});
  const arma::mat plain{{1, -1, 0, 0}, {-1, 4, -3, 0}, {0, -3, 3, 0}, {0, 0, 0, 0}};
  const arma::mat scale = arma::diagmat(1 / arma::sqrt(arma::vec{1, 4, 3, 1}));
  BOOST_TEST(distance(arma::mat(laplacian(graph)), plain) == 0);
  BOOST_TEST(distance(arma::mat(laplacian(graph, Laplacian::normalized)), scale * plain * scale) <
             1e-15);
  const arma::mat values = Random(7).normal(2, 4);
  for (const Laplacian kind : {Laplacian::plain, Laplacian::normalized}) {
    BOOST_TEST(smoothness(graph, values, kind) ==
                   arma::trace(values * arma::mat(laplacian(graph, kind)) * values.t()),
               boost::test_tools::tolerance(1e-12));
  }
  BOOST_TEST(fails_with([&] { smoothness(graph, values.t()); }, "one column for each"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
