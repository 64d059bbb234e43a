#include "io/reading.hpp"
#include "joins/row_check.hpp"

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
  return arma::mat(
      read_text(nodes, {.graph = scratch.put("edges", edges)}).problem.graph->weights());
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
  BOOST_TEST(labels_of(with_label_files({"row,label\n1,C\n"}, "x,label\n1,A\n2,\n4,\n")) ==
             (Names{"A", "C", "?"}));
  BOOST_TEST(labels_of(with_label_files({"class 1\nclass 2\nclass 1\n"}))[0] == "class 1");
  const auto fails = [](const Names& files, const char* words) {
    return fails_with([&] { with_label_files(files); }, words);
  };
  BOOST_TEST(
      fails({"id,label\ns9,A\n"}, "line 2, column 'id': 's9' is not in the data's column 'id'"));
  BOOST_TEST(fails({"row,label\n3,A\n"}, "not a row number from 0 to 2"));
  BOOST_TEST(fails({"row,id,label\n1,s0,A\n"}, "names row 0, but the column 'row' names row 1"));
  BOOST_TEST(fails({"id,label\ns0,A\n", "row,label\n1,A\n0,B\n"}, "1.csv, line 3 gives it 'B'"));
  BOOST_TEST(labels_of(with_label_files({"id,label\ns1,B\n", "A\n?\nC\n"})) ==
             (Names{"A", "B", "C"}));
}

BOOST_AUTO_TEST_CASE(any_column_that_tells_the_rows_apart_is_a_key) {
  const Names expected{"A", "?", "B"};
  const char* tagged = "x,tag\n1.5,907\n2.5,13\n4.5,552\n";
  const Dataset data = with_label_files({"tag,label\n13,\n552,B\n907,A\n"}, tagged);
  BOOST_TEST(labels_of(data) == expected);
  BOOST_TEST(columns_of(data) == Names{"x"});
  BOOST_TEST(data.ids == (Names{"907", "13", "552"}));
  // In a copy of the table it is one of the features.
  const Dataset copy = with_label_files({"x,tag,label\n4.5,552,B\n1.5,907,A\n"}, tagged);
  BOOST_TEST(labels_of(copy) == expected);
  BOOST_TEST(columns_of(copy) == (Names{"x", "tag"}));
  BOOST_TEST(labels_of(with_label_files({"id,label\n9,B\n7,A\n"},
                                        "penguin_id,x\n7,1\n8,2\n9,4\n")) == expected);
  BOOST_TEST(labels_of(with_label_files({"sample,label\ns2,B\ns0,A\n"})) == expected);
  BOOST_TEST(labels_of(with_label_files({"rater_id,label\n2,A\n2,\n1,B\n"},
                                        "id,x\n1,1\n2,2\n3,4\n")) == expected);

  const auto fails = [](const char* labels, const char* table, const char* words) {
    return fails_with([&] { with_label_files({labels}, table); }, words);
  };
  BOOST_TEST(
      fails("tag,label\n13,\n553,B\n907,A\n", tagged, "line 3, column 'tag': '553' is not in"));
  BOOST_TEST(fails("id,tag,label\na,7,A\nb,9,B\n", "id,tag,x\na,7,1\nb,8,2\nc,9,4\n",
                   "line 3, column 'tag': '9' names row 2, but the column 'id' names row 1"));
}

BOOST_AUTO_TEST_CASE(without_a_key_the_shared_columns_must_be_in_the_same_order) {
  const char* table = "x,patient_id\n1.50001,7\n2.5,7\n4.5,8\n";
  BOOST_TEST(labels_of(with_label_files({"x,patient_id,label\n1.5,7,A\n2.5,7,\n4.5,8,B\n"},
                                        table)) == (Names{"A", "?", "B"}));
  BOOST_TEST(fails_with([&] { with_label_files({"x,label\n4.5,B\n1.5,A\n2.5,\n"}, table); },
                        "does not list the rows in the data's order"));
  BOOST_TEST(fails_with([&] { with_label_files({"patient_id,label\n7,B\n"}, table); },
                        "names both row 0 and row 1"));
}

BOOST_AUTO_TEST_CASE(the_datas_own_labels_are_merged_with_those_of_files) {
  const char* own = "x,label\n1,a\n2,\n4,b\n";
  BOOST_TEST(labels_of(with_label_files({"?\nb\nb\n"}, own)) == (Names{"a", "b", "b"}));
  for (const char* labels : {"row,label\n0,b\n", "label\nb\n?\n?\n"}) {
    BOOST_TEST(fails_with([&] { with_label_files({labels}, own); },
                          "data.csv, line 2 gives a row the label 'a', but"));
    BOOST_TEST(fails_with([&] { with_label_files({labels}, own); }, "0.csv, line 2 gives it 'b'"));
  }
  BOOST_TEST(labels_of(with_label_files({"row,label\n1,2\n"}, "x,label\n1,0\n2,-1\n4,1\n5,-1\n")) ==
             (Names{"0", "2", "1", "?"}));

  const Scratch scratch;
  const ReadOptions listed{.label_files = {scratch.put("y.csv", "row,label\n1,2\n")}};
  BOOST_TEST(labels_of(read_text("1 1:1\n? 1:2\n", listed, "a.svm")) == (Names{"1", "2"}));
  BOOST_TEST(labels_of(read_text("0 1:1\n0 1:2\n", listed, "a.svm")) == (Names{"?", "2"}));
}

BOOST_AUTO_TEST_CASE(a_sheet_finds_its_rows_by_id_after_the_data_was_sorted) {
  const Dataset data = read_text("id,x,label\ns0,1,\ns1,2,\ns2,4,B\n", {.keep_cells = true});
  const std::string sheet =
      fmt::format("row,id,check,why,label\n0,s0,{},,A\n", RowCheck(data, 0).text());
  BOOST_TEST(labels_of(with_label_files({sheet}, "id,x,label\ns2,4,B\ns1,2,\ns0,1,\n")) ==
             (Names{"B", "?", "A"}));
  BOOST_TEST(
      fails_with([&] { with_label_files({sheet}, "id,x,label\ns2,4,B\ns0,3,\n"); }, "other data"));
}

BOOST_AUTO_TEST_CASE(nodes_are_the_tables_ids_unless_more_of_them_are_row_numbers) {
  const arma::mat path{{0, 1, 0}, {1, 0, 1}, {0, 1, 0}};
  BOOST_TEST(distance(links_of("source,target\n2,0\n0,1\n", "id,label\n2,A\n0,\n1,B\n"), path) ==
             0);
  BOOST_TEST(distance(links_of("source,target\n1,2\n2,3\n"), path) == 0);
  BOOST_TEST(distance(links_of("source,target\n0,1\n1,2\n"), path) == 0);
  BOOST_TEST(fails_with([] { links_of("source,target\n1,3\n3,4\n"); },
                        "'4' is not in the data's column 'id'"));
}

BOOST_AUTO_TEST_CASE(a_third_column_weighs_the_edges_if_it_is_plainly_a_weight) {
  const auto weight = [](const std::string& edges) { return links_of(edges)(0, 1); };
  BOOST_TEST(weight("source,target,Similarity\n1,2,0.25\n2,3,1\n") == 0.25);
  BOOST_TEST(weight("source,target,timestamp,type\n1,2,2797,a\n2,3,3304,b\n") == 1);
  BOOST_TEST(weight("1 2 3\n2 3 17\n") == 3);
  BOOST_TEST(weight("# from to weight\n1 2 2797\n2 3 3304\n") == 2797);
  BOOST_TEST(weight("source target time\n1 2 2797\n2 3 3304\n") == 1);
  BOOST_TEST(fails_with([&] { weight("1 2 2797\n2 3 3304\n"); }, "weights or times"));
  BOOST_TEST(fails_with([&] { weight("source,target,distance\n1,2,5\n2,3,1\n"); },
                        "'distance' may or may not"));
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
  BOOST_TEST(arma::all(data.blank == arma::uvec{1, 2}));
}

BOOST_AUTO_TEST_CASE(a_row_of_numbers_is_not_taken_for_the_header) {
  const std::string bare = "4,1,2,2.04\n8,2,2,6.42\n8,1,3,-0.45\n";
  BOOST_TEST(refused(bare, "`header`", {.label = "2"}));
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
             banner + "real symmetric\n3\t3 2\n2\t1 1\n3 2\t1.0\n", "1\t2 1\n2 \t3\t1\n",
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
