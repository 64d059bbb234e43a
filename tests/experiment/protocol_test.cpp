#include "experiment/protocol.hpp"

#include <set>

#include "trials.hpp"

using namespace semisup;
using namespace semisup::testing;
using experiment::Protocol;

BOOST_AUTO_TEST_SUITE(protocol)

Protocol protocol_for(const Labels& truth, const Budgets& budgets, double test_fraction = 0) {
  return {truth,
          experiment::resolve_budgets(budgets, {}, truth, test_fraction),
          {.repeats = 4, .test_fraction = test_fraction, .seed = 1}};
}

bool within(const arma::uvec& part, const arma::uvec& all) {
  return std::ranges::includes(all, part);
}

bool apart(const arma::uvec& a, const arma::uvec& b) {
  return arma::intersect(a, b).eval().empty();
}

Labels uneven_labels() { return generate("imbalanced", {.rows = 200}).labels; }

BOOST_AUTO_TEST_CASE(budgets_per_class_are_nested_and_the_rest_is_scored) {
  const Labels truth = uneven_labels();
  const Protocol protocol = protocol_for(truth, {.labels_per_class = {5, 2, 2}});
  BOOST_REQUIRE(protocol.settings().size() == 2U);
  for (std::size_t number = 0; number < 4; ++number) {
    const auto small = protocol.split(0, number);
    BOOST_TEST(arma::all(truth.keep(small.labeled).counts() == 2));
    BOOST_TEST(within(small.labeled, protocol.split(1, number).labeled));
    BOOST_TEST(small.seen.n_elem == 200U);
    BOOST_TEST(small.scored.n_elem == 194U);
    BOOST_TEST(apart(small.labeled, small.scored));
  }
  BOOST_TEST(!within(protocol.split(0, 0).labeled, protocol.split(0, 1).labeled));
}

BOOST_AUTO_TEST_CASE(random_budgets_cover_every_class_and_follow_its_size) {
  const Labels truth = uneven_labels();
  const Protocol protocol = protocol_for(truth, {.labels = {4, 40}});
  for (std::size_t number = 0; number < 4; ++number) {
    const arma::uvec few = protocol.split(0, number).labeled;
    const arma::uvec many = protocol.split(1, number).labeled;
    BOOST_TEST(few.n_elem == 4U);
    BOOST_TEST(many.n_elem == 40U);
    BOOST_TEST(within(few, many));
    BOOST_TEST(truth.keep(few).counts().min() == 1U);
    BOOST_TEST(truth.keep(many).counts()[0] > 28U);
  }
  BOOST_TEST(fails_with([&] { protocol_for(truth, {.labels = {2}}).split(0, 0); }, "3 classes"));
  BOOST_TEST(fails_with([&] { protocol_for(truth, {.labels = {200}}).split(0, 0); }, "to score"));
}

BOOST_AUTO_TEST_CASE(test_rows_are_unseen_and_the_same_for_all_settings) {
  const Protocol protocol = protocol_for(
      uneven_labels(), {.labels_per_class = {1, 2}, .unlabeled_rows = {0, 10, 999}}, 0.25);
  BOOST_REQUIRE(protocol.settings().size() == 6U);
  BOOST_TEST(protocol.settings()[protocol.featured()].name() == "1 per class, 999 unlabeled");
  const std::vector<std::size_t> seen{3, 13, 150, 6, 16, 150};
  for (std::size_t setting = 0; setting < 6; ++setting) {
    const auto split = protocol.split(setting, 2);
    BOOST_TEST(split.seen.n_elem == seen[setting]);
    BOOST_TEST(split.scored.n_elem == 50U);
    BOOST_TEST(within(split.scored, protocol.split(0, 2).scored));
    BOOST_TEST(within(split.labeled, split.seen));
    BOOST_TEST(apart(split.seen, split.scored));
  }
}

BOOST_AUTO_TEST_CASE(partly_labeled_data_is_cross_validated_over_its_labels) {
  const Labels truth = generate("gaussians", {.rows = 90, .labels_per_class = 5}).labels;
  const Protocol protocol = protocol_for(truth, {});
  BOOST_TEST(protocol.settings().front().splits == 20U);
  BOOST_TEST(protocol.settings().front().cross_validated);
  std::multiset<std::size_t> scored;
  for (std::size_t fold = 0; fold < 5; ++fold) {
    const auto split = protocol.split(0, fold);
    BOOST_TEST(split.seen.n_elem == 90U);
    BOOST_TEST(split.labeled.n_elem == 12U);
    BOOST_TEST(apart(split.labeled, split.scored));
    scored.insert(split.scored.begin(), split.scored.end());
  }
  BOOST_TEST(std::ranges::equal(scored, truth.labeled_rows()));

  const auto held_out = protocol_for(truth, {}, 0.2).split(0, 0);
  BOOST_TEST(held_out.labeled.n_elem == 12U);
  BOOST_TEST(held_out.seen.n_elem == 87U);
}

BOOST_AUTO_TEST_CASE(a_subset_of_rows_keeps_only_its_own_edges) {
  arma::sp_mat path(4, 4);
  for (std::size_t i = 0; i < 3; ++i) path(i, i + 1) = path(i + 1, i) = i + 1;
  const Problem part = experiment::problem_of({arma::mat{{0, 1, 2, 3}}, {0, 0, 1, 1}, Graph(path)},
                                              {.seen = {0, 2, 3}, .labeled = {0, 3}});
  BOOST_TEST(distance(arma::mat(part.graph->weights()), {{0, 0, 0}, {0, 0, 3}, {0, 3, 0}}) == 0);
  BOOST_TEST(distance(part.features.dense(), arma::mat{{0, 2, 3}}) == 0);
  BOOST_TEST((part.labels[0] == 0 && !part.labels[1] && part.labels[2] == 1));
}

BOOST_AUTO_TEST_CASE(splits_files_are_read_as_people_save_them) {
  const TrialFolder folder;
  const Labels truth{0, 1, 0, 1, unlabeled, 1};
  const auto read = [&](std::string_view text) {
    return experiment::read_splits(folder.put("some.splits", text), truth);
  };
  for (const char* text : {"0 1\n2 5 3\n",
                           "\xEF\xBB\xBF"
                           "0,1,\r\n\r\n2,5,3",
                           " 1\t0 \r2.0 5 3e0\r"}) {
    const auto splits = read(text);
    BOOST_REQUIRE(splits.size() == 2U);
    BOOST_TEST(std::ranges::equal(splits[0].labeled, std::vector{0U, 1U}));
    BOOST_TEST(std::ranges::equal(splits[1].labeled, std::vector{2U, 3U, 5U}));
  }
  BOOST_TEST(fails_with([&] { read("0 1\n\n1 6\n"); }, "line 3: there is no row 6"));
  BOOST_TEST(fails_with([&] { read("0 4"); }, "row 4 has no label"));
  BOOST_TEST(fails_with([&] { read("0 1 0"); }, "row 0 is listed twice"));
  BOOST_TEST(fails_with([&] { read("0 -1"); }, "'-1' is not a row number"));
  BOOST_TEST(fails_with([&] { read("0\n1\n"); }, "all the rows of one split"));
  BOOST_TEST(fails_with([&] { read("\n"); }, "no splits"));
  BOOST_TEST(fails_with([&] { read("0 1 | 1 2"); }, "row 1 is both"));
  BOOST_TEST(fails_with([&] { read("0 1 | 2\n2 3"); }, "line 2: either every split"));
}

BOOST_AUTO_TEST_CASE(given_test_rows_are_kept_from_the_fit_unless_they_are_nodes) {
  const TrialFolder folder;
  const Labels truth{0, 1, 0, 1, unlabeled, 1};
  const Budgets given{.splits = {folder.put("given", "0 1 | 5 2")}};
  const auto split = Protocol(truth, given, {.seed = 0}).split(0, 0);
  BOOST_TEST(std::ranges::equal(split.scored, std::vector{2U, 5U}));
  BOOST_TEST(std::ranges::equal(split.seen, std::vector{0U, 1U, 3U, 4U}));
  BOOST_TEST(Protocol(truth, given, {.seed = 0}, {}, true).split(0, 0).seen.n_elem == 6U);
  BOOST_TEST(fails_with([&] { protocol_for(truth, given, 0.2); }, "leave out test-fraction"));
  BOOST_TEST(
      fails_with([&] { Protocol(truth, given, {.seed = 0}, {7, 8, 7, 9, 9, 9}); }, "same group"));
}

BOOST_AUTO_TEST_SUITE_END()
