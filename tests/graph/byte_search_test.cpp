#include <hwy/targets.h>

#include <boost/test/data/test_case.hpp>

#include "graph/graphs.hpp"
#include "graph/neighbors.hpp"
#include "graph/node_graph.hpp"
#include "graph/search/byte_grid.hpp"

namespace semisup::testing {
namespace {

constexpr GraphOptions in_every_cell{.search = Search::approximate, .probes = 1000};

/// The share of the places in which the search in all cells has a row as near as the exact one.
double share_as_exact(const Features& points, std::size_t count = 10) {
  const Neighbors found = nearest_neighbors(points, count, in_every_cell, {});
  const Neighbors truth = nearest_neighbors(points, count, {.search = Search::exact}, {});
  const arma::mat beyond =
      found.distances.each_row() - (1 + tie_tolerance) * truth.distances.tail_rows(1);
  return static_cast<double>(arma::accu(beyond <= 0)) / beyond.n_elem;
}

Candidates all_batches(const ByteGrid& grid, const Wanted& wanted) {
  Candidates all;
  for (std::size_t batch = 0; batch < grid.batches(wanted); ++batch)
    std::ranges::move(grid.scan_batch(batch, wanted), std::back_inserter(all));
  std::ranges::sort(all, {}, &CandidateRows::query);
  return all;
}

bool same_candidates(const Candidates& a, const Candidates& b) {
  return std::ranges::equal(a, b, {}, &CandidateRows::rows, &CandidateRows::rows);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(byte_search)

BOOST_DATA_TEST_CASE(a_scan_of_all_cells_finds_what_brute_force_finds,
                     boost::unit_test::data::make({9, 50, 128}), dimensions) {
  const Features points = Random(dimensions).normal(dimensions, 700);
  const Candidates found =
      all_batches(*cell_scanner(points, {})->grid(), {.count = 6, .probes = 99});
  const arma::mat distances = all_distances(points.dense(), points.dense());
  BOOST_REQUIRE(found.size() == 700);
  std::size_t missed = 0;
  std::size_t named = 0;
  for (const auto& [query, rows] : found) {
    const arma::uvec nearest = arma::uvec(arma::sort_index(distances.col(query))).head(6);
    for (const std::size_t row : nearest) missed += std::ranges::count(rows, row) == 1 ? 0 : 1;
    named += rows.size();
  }
  BOOST_TEST(missed <= 2);
  BOOST_TEST(named < 10 * found.size());
}

BOOST_AUTO_TEST_CASE(every_instruction_set_and_every_company_gives_a_row_the_same_candidates) {
  const auto scanner = cell_scanner(Random(1).normal(21, 2500), {});
  const Wanted wanted{.count = 11, .probes = 3};
  const Candidates usual = all_batches(*scanner->grid(), wanted);
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    BOOST_TEST(same_candidates(all_batches(*scanner->grid(), wanted), usual));
  }
  hwy::SetSupportedTargetsForTest(0);
  BOOST_TEST(same_candidates(scanner->grid()->scan_rows({0, 7, 2499}, wanted, {}),
                             {usual[0], usual[7], usual[2499]}));
}

BOOST_AUTO_TEST_CASE(rows_that_the_grid_cannot_tell_apart_or_reach_are_searched_without_it) {
  arma::mat points = Random(2).normal(20, 2000);
  points.head_cols(150) = 0.01 * points.head_cols(150) + 2.5;
  points.tail_cols(15) += 1e3;
  points(3, 500) = 1e30;
  const Candidates found =
      all_batches(*cell_scanner(points, {})->grid(), {.count = 11, .probes = 99});
  BOOST_TEST(lacks_candidates(found[0]));
  BOOST_TEST(lacks_candidates(found[1999]));
  BOOST_TEST(std::ranges::count_if(found, lacks_candidates) < 250);
  BOOST_TEST(share_as_exact(points) > 0.999);
}

BOOST_AUTO_TEST_CASE(rows_on_a_lattice_keep_their_ties) {
  const Features points = arma::mat(arma::round(0.7 * Random(3).normal(24, 1500)));
  const Neighbors found = nearest_neighbors(points, 10, in_every_cell, {});
  const Neighbors truth = nearest_neighbors(points, 10, {}, {});
  std::size_t same = 0;
  for (std::size_t row = 0; row < points.rows(); ++row)
    same += found.tied[row].size() == truth.tied[row].size() ? 1 : 0;
  BOOST_TEST(same >= 0.99 * points.rows());
  BOOST_TEST(share_as_exact(points) == 1);
}

BOOST_AUTO_TEST_CASE(wide_rows_far_from_the_origin_are_projected_as_well_as_near_ones) {
  Random random(4);
  const arma::mat basis = random.normal(200, 15);
  const arma::mat points = basis * random.normal(15, 1000);
  BOOST_TEST(share_as_exact(arma::mat(1e-9 * points + 1)) > 0.999);
  BOOST_TEST(share_as_exact(points, 40) > 0.999);
}

BOOST_AUTO_TEST_CASE(common_and_rare_columns_of_sparse_rows_both_count) {
  Random random(5);
  arma::mat counts(400, 203);
  for (std::size_t i = 0; i < 8 * counts.n_cols; ++i)
    counts(random.below(i % 2 == 0 ? 6 : 400), i % counts.n_cols) += 1 + random.uniform();
  const arma::mat expected = arma::sort(all_distances(counts, counts)).eval().rows(1, 5);
  BOOST_TEST(
      distance(
          nearest_neighbors(arma::sp_mat(counts), 5, {.metric = Metric::euclidean}, {}).distances,
          expected) < 1e-4);
}

BOOST_AUTO_TEST_CASE(an_ordered_graph_gives_its_weights_back) {
  const Graph graph = random_graph(60, 1);
  BOOST_TEST(distance(dense_weights(unordered(*ordered(graph, {}), {})), dense_weights(graph)) <
             1e-13);
}

BOOST_AUTO_TEST_CASE(a_graph_on_many_rows_is_ordered_once_and_keeps_its_notes) {
  const std::size_t rows = many_rows + 1;
  std::vector<Label> labels{0, 1};
  labels.resize(rows);
  const Problem problem{Random(6).normal(1, rows), labels};
  const Context context;
  const auto made = [&](Summary& summary) {
    GraphOptions options{.neighbors = 2, .connect = false, .probes = 1, .recall = 0};
    OrderedNodeGraph graph = ordered_node_graph(problem, options, context, summary);
    BOOST_TEST((options.search == Search::approximate));
    return graph;
  };
  Summary first;
  Summary second;
  const OrderedNodeGraph graph = made(first);
  BOOST_TEST(!graph.plain_core);
  BOOST_TEST(made(second).core == graph.core);
  BOOST_TEST(second.notes.size() == 1);
  BOOST_TEST(2 * second.figures.at("edges") == graph.core->normalized.values.size());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
