#include "cli/shell.hpp"

using namespace semisup;
using namespace semisup::testing;

#ifdef __SANITIZE_ADDRESS__
constexpr bool can_cap_memory = false;  // The sanitizer reserves terabytes of addresses.
#else
constexpr bool can_cap_memory = true;
#endif

struct Capped : Shell {
  /// Runs `semisup label` with at most 2 GB of memory.
  Outcome label(std::string_view arguments) const {
    return run(fmt::format("{}semisup label {} --threads 1",
                           can_cap_memory ? "ulimit -v 2000000; " : "", arguments));
  }
};

BOOST_FIXTURE_TEST_SUITE(limits, Capped)

BOOST_AUTO_TEST_CASE(sizes_of_tables) {
  put("cell.csv", "x,label\n1,\"" + std::string(1'000'001, 'a') + "\"\n");
  BOOST_TEST(label("cell.csv").ended(1, "line 2, column 2: the cell is longer than the limit"));
  put("wide.csv", "label" + repeated(",x", 1'000'000) + "\n");
  BOOST_TEST(label("wide.csv").ended(1, "more columns than the limit"));
  run("head -c 64000001 /dev/zero | tr '\\0' 1 >line.svm");
  BOOST_TEST(label("line.svm").ended(1, "line 1 is longer than the limit"));

  std::string text = "x,y,label\n";
  for (int i = 0; i <= 10'000; ++i) text += fmt::format("{0}.5,{1},c{0}\n", i, i % 2);
  put("many.csv", text);
  BOOST_TEST(label("many.csv").ended(1, "there are more classes than the limit"));
}

BOOST_AUTO_TEST_CASE(expanded_size) {
  const std::string block = gzipped(std::string(1'000'000, '\n'));
  put("bomb.csv.gz", gzipped("x,label\n1,A\n") + repeated(block, 5000));
  BOOST_TEST(label("bomb.csv.gz").ended(1, "expands to more than 300 times"));
}

BOOST_AUTO_TEST_CASE(sizes_in_headers) {
  put("index.svm", "1 50000001:1\n");
  BOOST_TEST(label("index.svm").ended(1, "beyond the limit"));
  for (const auto& [shape, words] : {std::pair("(2000000001, 1)", "more rows than"),
                                     {"(1, 4294967296, 4294967296)", "more features than"},
                                     {"(1000000000, 1000)", "cut off"}}) {
    put("x.npy", npy_file("<f8", shape, "12345678"));
    BOOST_TEST(label("x.npy --label-file x.npy").ended(1, words));
  }
  BOOST_TEST(
      label("x.npy --method " + repeated("'pipeline:method=('", 20) + "em" + repeated("')'", 20))
          .ended(2, "nest"));
}

BOOST_AUTO_TEST_CASE(work_past_the_memory_limit) {
  if (!can_cap_memory) return;
  // The files have holes in place of their later rows, so that they take no room.
  put("x.npy", npy_file("|u1", "(3000000, 100)", ""));
  std::filesystem::resize_file(path("x.npy"), 301'000'000);
  // A trial needs all rows in memory.
  BOOST_TEST(
      label("x.npy --label-file x.npy --labels-per-class 1").ended(1, "needs 2.6 GB of memory"));
  put("x.csv", "a,b,c,label\n" + repeated("1,2,3,\n", 1'000'000));
  std::filesystem::resize_file(path("x.csv"), 1'000'000'000);
  BOOST_TEST(label("x.csv --labels-per-class 1").ended(1, "fit on a sample"));
  std::filesystem::resize_file(path("x.csv"), 20'000'000'000);
  BOOST_TEST(label("x.csv").ended(1, "more rows than the limit"));
  put("x.svm", "1 50000000:1\n2 1:1\n");
  BOOST_TEST(label("x.svm").ended(1, "of memory"));
}

BOOST_AUTO_TEST_CASE(categories_that_would_fill_the_memory_are_sampled_and_streamed) {
  if (!can_cap_memory) return;
  // A file of 3 MB, and 320 MB once encoded.
  std::string table = "a,b,c,d,label\n";
  for (std::size_t row = 0; row < 200'000; ++row) {
    table +=
        fmt::format("a{},b{},c{},d{},{}\n", row % 50, row / 7 % 50, row / 11 % 50, row / 13 % 50,
                    row >= 100     ? ""
                    : row % 2 == 0 ? "even"
                                   : "odd");
  }
  put("x.csv", table);
  BOOST_TEST(run("ulimit -v 400000; semisup label x.csv --method logistic --save model --out a.csv "
                 "&& semisup predict model x.csv --out b.csv")
                 .ended(0, "320 MB once encoded"));
  const Names predicted = column("b.csv", 1);
  BOOST_TEST(std::ranges::count(predicted, "even") == 100'000);
  BOOST_TEST((predicted == column("a.csv", 1)));
}

BOOST_AUTO_TEST_SUITE_END()
