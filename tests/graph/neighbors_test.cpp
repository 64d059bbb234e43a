#include "graph/neighbors.hpp"

#include <boost/test/data/test_case.hpp>
#include <semisup/propagation.hpp>

#include "graph/graphs.hpp"
#include "graph/search/refinement.hpp"

namespace semisup::testing {
namespace {

arma::mat nearest_distances(const arma::mat& points, std::size_t count) {
  return arma::sort(all_distances(points, points)).eval().rows(1, count);
}

/// Points near a subspace of 6 dimensions.
arma::mat flat_cloud(std::size_t dimensions, std::size_t rows) {
  Random random(3);
  const arma::mat basis = random.normal(dimensions, 6);
  const arma::mat positions = random.normal(6, rows);
  return basis * positions + 0.05 * random.normal(dimensions, rows);
}

double share_found(const Neighbors& found, const Neighbors& truth) {
  const arma::mat beyond = found.distances.each_row() - truth.distances.tail_rows(1);
  return static_cast<double>(arma::accu(beyond <= 1e-12)) / beyond.n_elem;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(neighbor_search)

BOOST_DATA_TEST_CASE(exact_search_equals_brute_force, boost::unit_test::data::make({1, 3, 17, 70}),
                     dimensions) {
  const arma::mat points = Random(dimensions).normal(dimensions, 230);
  const Neighbors found = nearest_neighbors(points, 7, {}, {});
  BOOST_TEST(distance(found.distances / nearest_distances(points, 7), arma::ones(7, 230)) <=
             tie_tolerance);
  BOOST_TEST(arma::norm(points.col(5) - points.col(found.rows(6, 5))) == found.distances(6, 5),
             boost::test_tools::tolerance(1e-12));
  BOOST_TEST(!found.recall);
}

BOOST_AUTO_TEST_CASE(single_precision_does_not_blur_a_distant_clump) {
  arma::mat points = Random(1).normal(3, 200);
  points.tail_cols(60) += 1e7;
  points(0, 0) = 1e30;
  const arma::mat found = nearest_neighbors(points, 5, {}, {}).distances;
  BOOST_TEST(distance(found / nearest_distances(points, 5), arma::ones(5, 200)) < 1e-4);
}

BOOST_AUTO_TEST_CASE(ties_go_to_the_earlier_row_in_any_unit) {
  for (const double unit : {1.0, 0.1, 3e-7}) {
    const Features grid = on_a_line((arma::regspace<arma::rowvec>(0, 49) + 1000) * unit);
    const arma::umat rows = nearest_neighbors(grid, 1, {}, {}).rows;
    BOOST_TEST(arma::all(rows.tail_cols(49).eval().row(0) == arma::regspace<arma::urowvec>(0, 48)));
  }
}

BOOST_AUTO_TEST_CASE(the_neighbors_of_a_copy_are_the_first_copies) {
  arma::mat points(30, 100);
  points.row(0).ones();
  for (const Features& copies : {Features(points), Features(arma::sp_mat(points))}) {
    const arma::umat rows = NeighborIndex(copies, {}).nearest_others(3, {}).rows;
    BOOST_TEST(arma::all(rows.col(1) == arma::uvec({0, 2, 3})));
    BOOST_TEST(arma::all(rows.col(99) == arma::uvec({0, 1, 2})));
  }
}

BOOST_AUTO_TEST_CASE(sparse_rows_are_searched_by_cosine) {
  Random random(2);
  arma::mat counts(300, 120);
  for (std::size_t i = 0; i < 12 * counts.n_cols; ++i) {
    counts(random.below(300), i % counts.n_cols) += 1 + random.uniform();
  }
  const Features sparse = arma::sp_mat(counts);
  BOOST_TEST(distance(nearest_neighbors(sparse, 4, {}, {}).distances,
                      nearest_distances(arma::normalise(counts), 4)) < 1e-4);
  BOOST_TEST(distance(nearest_neighbors(sparse, 4, {.metric = Metric::euclidean}, {}).distances,
                      nearest_distances(counts, 4)) < 1e-4);
  BOOST_TEST(distance(nearest_neighbors(counts, 4, {.metric = Metric::cosine}, {}).distances,
                      nearest_neighbors(sparse, 4, {}, {}).distances) < 1e-12);
}

BOOST_AUTO_TEST_CASE(a_row_of_zeros_is_not_near_by_cosine) {
  const arma::mat points{{1, 1, 0}, {0, 2, 0}};
  BOOST_TEST(nearest_neighbors(points, 1, {.metric = Metric::cosine}, {}).rows(0, 0) == 1);
}

BOOST_DATA_TEST_CASE(approximate_search_finds_most_and_says_how_many,
                     boost::unit_test::data::make({12, 150}), dimensions) {
  const Features points = flat_cloud(dimensions, 5000);
  const Neighbors truth = nearest_neighbors(points, 10, {}, {});
  const GraphOptions usual{.search = Search::approximate};
  const Neighbors found = nearest_neighbors(points, 10, usual, {.threads = 1});
  BOOST_TEST(share_found(found, truth) > 0.98);
  BOOST_TEST(distance(nearest_neighbors(points, 10, usual, {.threads = 2}).distances,
                      found.distances) == 0);

  const Neighbors hasty =
      nearest_neighbors(points, 10, {.search = Search::approximate, .probes = 1, .recall = 0}, {});
  BOOST_TEST(share_found(hasty, truth) < 0.9);
  BOOST_TEST(std::abs(*hasty.recall - share_found(hasty, truth)) < 0.1);

  const Features queries = arma::mat(points.dense().head_cols(200) * 1.1);
  BOOST_TEST(share_found(NeighborIndex(points, usual).nearest(queries, 5, {}),
                         NeighborIndex(points, {}).nearest(queries, 5, {})) > 0.98);
}

BOOST_AUTO_TEST_CASE(rows_that_fill_many_dimensions_get_more_probes) {
  const Features points = Random(1).normal(40, 6000);
  const Features queries = Random(2).normal(40, 200);
  const Neighbors truth = nearest_neighbors(points, 10, {}, {});
  GraphOptions options{.search = Search::approximate, .probes = 2, .recall = 0};
  BOOST_TEST(share_found(nearest_neighbors(points, 10, options, {}), truth) < 0.5);

  options.recall = 0.9;
  const NeighborIndex index(points, options);
  const Neighbors found = index.nearest_others(10, {});
  BOOST_TEST(*found.recall >= 0.9);
  BOOST_TEST(std::abs(*found.recall - share_found(found, truth)) < 0.05);
  const Neighbors answers = NeighborIndex::load(index.record())->nearest(queries, 10, {});
  BOOST_TEST(distance(answers.distances, index.nearest(queries, 10, {}).distances) == 0);
  BOOST_TEST(share_found(answers, NeighborIndex(points, {}).nearest(queries, 10, {})) > 0.85);
}

BOOST_AUTO_TEST_CASE(neighbors_of_neighbors_mend_a_poor_search) {
  const Features points = flat_cloud(12, 3000);
  const Neighbors truth = nearest_neighbors(points, 10, {}, {});
  const Neighbors poor =
      nearest_neighbors(points, 10, {.search = Search::approximate, .probes = 2, .recall = 0}, {});
  const auto refined = [&](std::size_t threads) {
    Neighbors found = poor;
    refine_neighbors(found, points, RecallSample(points, 10, {}), 1, {.threads = threads});
    return found;
  };
  const Neighbors found = refined(1);
  BOOST_TEST(share_found(poor, truth) < 0.9);
  BOOST_TEST(share_found(found, truth) > 0.98);
  BOOST_TEST(arma::all(arma::vectorise(found.distances <= poor.distances * (1 + tie_tolerance))));
  BOOST_TEST(distance(refined(2).distances, found.distances) == 0);
}

BOOST_AUTO_TEST_CASE(a_recall_below_the_goal_is_a_warning) {
  std::vector<Label> labels{0, 1};
  labels.resize(6000);
  const Problem problem{Random(1).normal(40, 6000), labels};
  const Context context;
  const auto warnings = [&](double recall) {
    const GraphOptions graph{.search = Search::approximate, .probes = 1, .recall = recall};
    return Spreading{{.graph = graph}}.fit(problem, context).summary.warnings;
  };
  BOOST_TEST(warnings(1).at(0).text().ends_with("raise `probes`, or set `search=exact`"));
  BOOST_TEST(warnings(0.5).empty());
}

BOOST_AUTO_TEST_CASE(an_index_saved_without_its_cells_finds_them_again) {
  const Features points = flat_cloud(150, 1500);
  const NeighborIndex index(points, {.search = Search::approximate, .probes = 1, .recall = 0});
  const Record saved = index.record();
  Record bare(NeighborIndex::kind);
  bare.set_child("rows", saved.child("rows"))
      .set("metric", saved.text("metric"))
      .set("probes", 1.0);
  const Features queries = arma::mat(points.dense().head_cols(100) * 1.1);
  for (const Record& record : {saved, bare}) {
    BOOST_TEST(distance(NeighborIndex::load(record)->nearest(queries, 5, {}).distances,
                        index.nearest(queries, 5, {}).distances) == 0);
  }
}

BOOST_AUTO_TEST_CASE(approximate_search_copes_with_copies_and_with_few_rows) {
  const GraphOptions approximate{.search = Search::approximate};
  BOOST_TEST(nearest_neighbors(arma::mat(2, 3000), 10, approximate, {}).distances.max() == 0);
  const arma::mat few = Random(1).normal(200, 5);
  BOOST_TEST(distance(nearest_neighbors(few, 10, approximate, {}).distances,
                      nearest_distances(few, 4)) < 1e-12);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
