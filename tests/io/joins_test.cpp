#include "io/reading.hpp"

using namespace semisup;
using namespace semisup::testing;

namespace {

Dataset with_label_files(const Names& files, std::string_view data = "id,x\ns0,1\ns1,2\ns2,4\n") {
  const Scratch scratch;
  ReadOptions options;
  for (const std::string& text : files) {
    options.label_files.push_back(
        scratch.put(std::to_string(options.label_files.size()) + ".csv", text));
  }
  return read_text(data, options);
}

arma::mat links_of(std::string_view edges, std::string_view nodes = "id,label\n1,A\n2,\n3,B\n") {
  const Scratch scratch;
  return arma::mat(read_text(nodes, {.id = "id", .graph = scratch.put("edges", edges)})
                       .problem.graph->weights());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(joins)

BOOST_AUTO_TEST_CASE(labels_join_by_id_or_row_and_may_be_few) {
  for (const Names& files :
       std::vector<Names>{{"id,label\ns2,B\ns1,\ns0,A\n"},
                          {"Label;ID\nB;s2\n;\nA;s0\n"},
                          {"row,label\n2,B\n0,A\n"},
                          {"row,id,label\n2,s2,B\n0,s0,\n", "id,label\ns0,A\ns2,B\n"}}) {
    BOOST_TEST(labels_of(with_label_files(files)) == (Names{"A", "?", "B"}));
  }
  BOOST_TEST(labels_of(with_label_files({"row,label\n1,C\n"}, "x,label\n1,A\n2,B\n4,\n")) ==
             (Names{"A", "C", "?"}));
  BOOST_TEST(labels_of(with_label_files({"class 1\nclass 2\nclass 1\n"}))[0] == "class 1");
  const auto fails = [](const Names& files, const char* words) {
    return fails_with([&] { with_label_files(files); }, words);
  };
  BOOST_TEST(fails({"id,label\ns9,A\n"}, "line 2, column 'id': 's9' is not the id of any row"));
  BOOST_TEST(fails({"row,label\n3,A\n"}, "not a row number from 0 to 2"));
  BOOST_TEST(fails({"row,id,label\n1,s0,A\n"}, "is not the id of row 1"));
  BOOST_TEST(fails({"id,label\ns0,A\n", "row,label\n1,A\n0,B\n"}, "1.csv, line 3 gives it 'B'"));
  BOOST_TEST(fails({"id,label\ns0,A\n", "A\nB\nC\n"}, "others do not"));
}

BOOST_AUTO_TEST_CASE(files_join_by_name_and_one_without_labels_is_unlabeled) {
  const Scratch scratch;
  const auto train = scratch.put("train.csv", "u,v,label\n1,2,A\n3,4,B\n");
  const auto test = scratch.put("test.csv", "V,u\n6,5\n");
  const Dataset data = read_datasets({train, test});
  BOOST_TEST(distance(rows_of(data), {{1, 2}, {3, 4}, {5, 6}}) == 0);
  BOOST_TEST(labels_of(data) == (Names{"A", "B", "?"}));
  BOOST_TEST(labels_of(read_datasets({test, train})) == (Names{"?", "A", "B"}));
  const auto narrow = scratch.put("narrow.csv", "u\n5\n");
  BOOST_TEST(
      fails_with([&] { read_datasets({train, narrow}); }, "narrow.csv lacks the column 'v'"));
  BOOST_TEST(read_datasets({train, narrow}, {.ignore = {"v"}}).schema.dimensions == 1);
}

BOOST_AUTO_TEST_CASE(blank_rows_keep_their_place_and_teach_nothing) {
  const Dataset data = read_text("x,c,label\n1,a,A\n,,\n,,\n\n2,b,B\n3,a,\n,,\n");
  BOOST_TEST(labels_of(data) == (Names{"A", "?", "?", "B", "?"}));
  BOOST_TEST(distance(rows_of(data), {{1, 0}, {-99, -99}, {-99, -99}, {2, 1}, {3, 0}}) == 0);
  BOOST_TEST(mentions(data.warnings, "2 rows have no feature to go by"));
}

BOOST_AUTO_TEST_CASE(a_row_of_numbers_is_not_taken_for_the_header) {
  const std::string bare = "4,1,2,2.04\n8,2,2,6.42\n8,1,3,-0.45\n";
  BOOST_TEST(refused(bare, "--no-header", {.label = "2"}));
  BOOST_TEST(labels_of(read_text(bare, {.label = "2", .header = false})) == (Names{"1", "2", "1"}));
  BOOST_TEST(labels_of(read_text("0,1,2,3\n" + bare, {.label = "1"})) == (Names{"1", "2", "1"}));
}

BOOST_AUTO_TEST_CASE(rows_appended_to_a_gzip_file_are_an_error) {
  const std::string packed = gzipped("x,label\n1,A\n2,B\n");
  BOOST_TEST(refused(packed + "3,A\n", "goes on after its gzip stream ends"));
  BOOST_TEST(labels_of(read_text(packed + std::string(100, '\0'))) == (Names{"A", "B"}));
}

BOOST_AUTO_TEST_CASE(edges_as_snap_and_matrix_market_write_them) {
  const arma::mat path{{0, 1, 0}, {1, 0, 1}, {0, 1, 0}};
  const std::string banner = "%%MatrixMarket matrix coordinate ";
  for (const std::string& edges :
       Names{("# Undirected graph: toy.txt\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n"
              "1\t2\n# more\n2\t3\n"),
             "% sym unweighted\n1 2\n3 2\n", "1,2,\n3,2,\n",
             banner + "pattern symmetric\n%\n3 3 2\n2 1\n3 2\n",
             banner + "real general\r\n% a, b\r\n\r\n 3  3  4\r\n 2  1  1.0e0\r\n1 2 1\r\n3 2 "
                      "1\r\n2 3 1\r\n"}) {
    BOOST_TEST(distance(links_of(edges), path) == 0, edges);
  }
  const char* named = "id,label\nc,A\nb,\na,B\n";
  BOOST_TEST(distance(links_of("# names\na b\nb c\n", named), path) == 0);
  BOOST_TEST(distance(links_of(banner + "pattern symmetric\n3 3 2\n2 1\n3 2\n", named), path) == 0);
  const auto fails = [&](const std::string& rest, const char* words) {
    return fails_with([&] { links_of(banner + rest); }, words);
  };
  BOOST_TEST(fails("pattern symmetric\n3 3 2\n2 1\n", "has 1 entry, but promises 2"));
  BOOST_TEST(fails("pattern symmetric\n4 4 1\n2 1\n", "line 2: the matrix is 4 × 4"));
  BOOST_TEST(fails("complex general\n3 3 1\n2 1 1 1\n", "line 1: a graph needs"));
  BOOST_TEST(fails("real general\n3 3 1\n2 1\n", "needs 3 numbers"));
}

BOOST_AUTO_TEST_SUITE_END()
