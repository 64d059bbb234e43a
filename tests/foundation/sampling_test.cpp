#include "core/remark.hpp"
#include "data/centers.hpp"
#include "data/drawn_rows.hpp"
#include "data/feature_storage.hpp"
#include "support/checks.hpp"

namespace semisup::testing {

BOOST_AUTO_TEST_CASE(a_remark_gives_its_rows_and_options_apart_from_its_words) {
  const Remark said = remark(Topic::cells, "row {} of '{}'; add {} or {}", row_number(3),
                             "a=\xFF{}", option("missing", "a=b"), option("force"));
  BOOST_TEST(said.text() == "row 3 of 'a=\xFF{}'; add `missing=a=b` or `force`");
  BOOST_TEST(said.text([](const Setting& it) { return "--" + it.option; })
                 .ends_with("--missing or --force"));
  BOOST_TEST(said.settings().at(0).value == "a=b");
  const Remark moved = said.after("x: ").renumbered([](std::size_t row) { return 10 * row; });
  BOOST_TEST(moved.rows() == std::vector<std::size_t>{30});
  BOOST_TEST((moved.topic() == Topic::cells && moved.settings().size() == 2));
}

BOOST_AUTO_TEST_CASE(a_draw_is_even_keeps_every_class_and_is_its_own_sample) {
  const auto label_of = [](std::size_t row) {
    return row == 77 ? Label(1) : row % 10 == 0 ? Label(0) : unlabeled;
  };
  const DrawnRows drawn = draw_rows(100'000, 2, label_of, {100, 2000}, 5);
  BOOST_TEST(drawn.rows.is_sorted("strictascend"));
  BOOST_TEST(arma::all(drawn.labels.counts() == arma::uvec{99, 1}));
  BOOST_TEST(drawn.rows.n_elem == 2100);
  // The count in the first half has a standard deviation of 23.
  BOOST_TEST(std::abs(arma::accu(drawn.rows < 50'000) - 1050.0) < 90);
  const auto own = [&](std::size_t row) { return drawn.labels[row]; };
  BOOST_TEST(draw_rows(2100, 2, own, {100, 2000}, 5).rows.n_elem == 2100);
}

BOOST_AUTO_TEST_CASE(each_center_is_the_mean_of_at_least_five_rows) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const arma::mat rows = arma::exp(2 * random.normal(3, 5 + 20 * seed));
    const Centers centers = centers_of(rows, rows.n_cols / 2, random);
    for (std::size_t c = 0; c < centers.means.rows(); ++c) {
      const arma::mat own = rows.cols(arma::find(centers.assignment == c));
      BOOST_TEST(own.n_cols >= 5);
      BOOST_TEST(distance(centers.means.dense().col(c), arma::mean(own, 1)) < 1e-9);
      // The variance of a mean.
      BOOST_TEST(centers.excess[c] == arma::accu(arma::var(own, 0, 1)) / own.n_cols,
                 boost::test_tools::tolerance(1e-6));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_sparse_center_has_no_word_of_one_row_alone) {
  arma::sp_mat rows = arma::join_cols(arma::speye(5, 5), arma::sp_mat(arma::ones(1, 5)));
  Random random(0);
  BOOST_TEST(distance(to_dense(centers_of(rows, 1, random).means), arma::vec{0, 0, 0, 0, 0, 1}) <
             1e-12);
}

}  // namespace semisup::testing
