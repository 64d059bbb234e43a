#include <fmt/format.h>

#include <cstdint>

#include "io/reading.hpp"

using namespace semisup;
using namespace semisup::testing;
using namespace std::string_literals;

namespace {

template <class Value>
std::string packed_as(const std::vector<double>& values, bool big_endian = false) {
  std::string bytes;
  for (const double value : values) {
    const auto typed = static_cast<Value>(value);
    bytes.append(reinterpret_cast<const char*>(&typed), sizeof typed);
    if (big_endian) std::reverse(bytes.end() - sizeof typed, bytes.end());
  }
  return bytes;
}

Dataset read_array(std::string_view features, std::string_view labels = "A\nB\n") {
  const Scratch scratch;
  return read_dataset(scratch.put("x", features), {.label_files = {scratch.put("y", labels)}});
}

auto array_refused(std::string_view features, std::string_view words,
                   std::string_view labels = "A\nB\n") {
  return fails_with([&] { read_array(features, labels); }, words);
}

Dataset read_graph(std::string_view edges, ReadOptions options = {},
                   std::string_view nodes = "label\nA\n\nB\n") {
  const Scratch scratch;
  options.graph = scratch.put("edges.csv", edges);
  return read_text(nodes, options);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(formats)

BOOST_AUTO_TEST_CASE(libsvm_and_svmlight) {
  for (const char* text : {
           "+1 1:0.5 3:2\n? 2:-1e-3\n-1\n",
           "1 0:0.5 2:2\n? 1:-1e-3\n-1.0 2:0\n",
           "\xEF\xBB\xBF# made by hand\r\n1 qid:4 1:.5\t3:+2 # a: b\r\n\r\n? qid:4 2:-0.001 \r\n-1",
           "1 3:2 1:0.5\n 2:-1e-3\n-1\n",
       }) {
    BOOST_TEST_CONTEXT(text) {
      const Dataset data = read_text(text, {}, "no-extension");
      BOOST_TEST(data.problem.features.sparse().n_nonzero == 3);
      BOOST_TEST(distance(rows_of(data), {{0.5, 0, 2}, {0, -1e-3, 0}, {0, 0, 0}}) == 0);
      BOOST_TEST(labels_of(data) ==
                 (Names{text[0] == '+' ? "+1" : "1", "?", data.schema.classes[0]}));
    }
  }
  const std::string transductive = "1 1:1\n-1 1:2\n0 1:3\n0 1:4\n0 1:5\n";
  BOOST_TEST(labels_of(read_text(transductive, {}, "a.svm")) == (Names{"1", "-1", "?", "?", "?"}));
  for (const char* line : {"1 2", "1 a:2", "1 -1:2", "1 1:x", "1 1:nan", "1 1:1 1:2", "1,2 1:1"}) {
    BOOST_TEST(refused("1 1:1\n"s + line, "a.svm, line 2", {}, "a.svm"));
  }
}

BOOST_AUTO_TEST_CASE(new_libsvm_rows_count_as_the_models_did) {
  const Scratch scratch;
  const auto rows = scratch.put("new.svm", "? 1:5 9:1\n");
  const Schema from_zero = read_text("1 0:1 2:1\n", {}, "a.svm").schema;
  const Schema from_one = read_text("1 1:1 3:1\n", {}, "a.svm").schema;
  BOOST_TEST(distance(rows_of(read_new_rows({rows}, from_zero)), {0, 5, 0}) == 0);
  BOOST_TEST(distance(rows_of(read_new_rows({rows}, from_one)), {5, 0, 0}) == 0);
  const auto zero = scratch.put("zero.svm", "? 0:5\n");
  BOOST_TEST(distance(rows_of(read_new_rows({zero}, from_one)), {0, 0, 0}) == 0);
}

BOOST_AUTO_TEST_CASE(npy_of_every_type_order_and_version) {
  const std::vector<double> values{1, 2, 3, 4, 5, 100};
  const std::string halves =
      packed_as<std::uint16_t>({0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x5640});
  for (const std::string& file : {
           npy_file("<f8", "(2, 3)", packed_as<double>(values)),
           npy_file(">f8", "(2L, 3L)", packed_as<double>(values, true), false, 2),
           npy_file("<f4", "(2, 3, 1)", packed_as<float>(values), false, 3),
           npy_file("<f2", "(2, 3)", halves),
           npy_file("<i8", "(2, 3)", packed_as<std::int64_t>(values)),
           npy_file(">i4", "(2, 3)", packed_as<std::int32_t>(values, true)),
           npy_file("<u2", "(2, 3)", packed_as<std::uint16_t>(values)),
           npy_file("|i1", "(2, 3)", packed_as<std::int8_t>({1, 4, 2, 5, 3, 100}), true),
           gzipped(npy_file("|u1", "(2, 3)", packed_as<std::uint8_t>(values))),
           "\0\0\x08\x02\0\0\0\2\0\0\0\3"s + packed_as<std::uint8_t>(values),
           "\0\0\x0B\x02\0\0\0\2\0\0\0\3"s + packed_as<std::int16_t>(values, true),
           gzipped("\0\0\x0E\x03\0\0\0\2\0\0\0\1\0\0\0\3"s + packed_as<double>(values, true)),
       }) {
    BOOST_TEST(distance(rows_of(read_array(file)), {{1, 2, 3}, {4, 5, 100}}) == 0);
  }
}

BOOST_AUTO_TEST_CASE(files_that_numpy_wrote) {
  const std::string folder = "tests/fuzz/corpus/npy/";
  // np.asfortranarray(np.arange(12, dtype=">f2").reshape(2, 3, 2))
  const Dataset images = read_array(bytes_of(folder + "half-fortran.npy"));
  BOOST_TEST(distance(rows_of(images), {{0, 1, 2, 3, 4, 5}, {6, 7, 8, 9, 10, 11}}) == 0);
  const Dataset named =
      read_dataset(folder + "double.npy", {.label_files = {folder + "names.npy"}});
  BOOST_TEST(named.problem.features.dense()(1, 2) == 5.0 / 3);
  BOOST_TEST(labels_of(named) == (Names{"a", "?", "é"}));
  const Dataset joined =
      read_datasets({folder + "double.npy", folder + "version-3.npy"},
                    {.unlabeled = {"-1"},
                     .label_files = {folder + "integers.npy", "tests/fuzz/corpus/idx/labels"}});
  BOOST_TEST(labels_of(joined) == (Names{"0", "?", "1", "0", "?", "1"}));
  BOOST_TEST(distance(rows_of(joined).rows(2, 3), {{4.0 / 3, 5.0 / 3}, {0, 1}}) == 0);
}

BOOST_AUTO_TEST_CASE(label_files) {
  const std::string two = npy_file("<f8", "(2,)", packed_as<double>({1, NAN}));
  BOOST_TEST(labels_of(read_array(two, two)) == (Names{"1", "?"}));
  BOOST_TEST(labels_of(read_array(two, "label\r\n\r\n\"a, b\"\r\n\r\n")) == (Names{"?", "a, b"}));
  BOOST_TEST(labels_of(read_array(two, ",Class\n0,\n1,B\n")) == (Names{"?", "B"}));
  BOOST_TEST(mentions(read_array(two, "id;label\n7;A\n3;B\n").notes, "in order"));
  BOOST_TEST(array_refused(two, "1 label for 2 rows", "A\n"));
  BOOST_TEST(array_refused(two, "line 3: there are more labels", "A\nB\nC\n"));
  BOOST_TEST(array_refused(two, "one label a line", "0,A\n1,B\n"));
  BOOST_TEST(array_refused(two, "one-hot", npy_file("|u1", "(2, 2)", "abcd")));
  BOOST_TEST(refused(two, "`label_files`"));
}

BOOST_AUTO_TEST_CASE(damaged_arrays_are_refused) {
  const std::string whole = npy_file("|u1", "(2, 2)", "abcd");
  for (std::size_t size = 6; size < whole.size(); ++size) {
    BOOST_TEST(array_refused(whole.substr(0, size), "cut off"));
  }
  BOOST_TEST(array_refused(gzipped(whole.substr(0, whole.size() - 1)), "cut off"));
  BOOST_TEST(array_refused(whole + "e", "more than its header says"));
  BOOST_TEST(array_refused(npy_file("|O", "(2,)", "ab"), "astype"));
  BOOST_TEST(array_refused(npy_file("<c16", "(2,)", "ab"), "astype"));
  BOOST_TEST(array_refused(npy_file("|u1", "()", "a"), "single value"));
  BOOST_TEST(array_refused(npy_file("|u1", "(-2,)", "ab"), "damaged"));
  BOOST_TEST(array_refused(npy_file("|u1", "(2,)", "ab", false, 4), "version 4"));
  BOOST_TEST(array_refused(npy_file("<f8", "(2,)", packed_as<double>({0, INFINITY})), "row 1"));
  BOOST_TEST(array_refused("\0\0\x07\x01\0\0\0\2ab"s, "neither"));
}

BOOST_AUTO_TEST_CASE(edge_lists) {
  const arma::mat path{{0, 1, 0}, {1, 0, 2.5}, {0, 2.5, 0}};
  for (const char* edges : {
           "source,target,weight\n0,1,1\n1,2,2.5\n",
           "source,target,weight\n0,1,1\n1,0,1\n2,1,2.5\n0,1,1\n2,2,7\n0,2,0\n",
           "Links\r\nWeight;To;From\r\n1;1.0;0\r\n\r\n2,5;2;1\r\n",
           "# from to weight\n# more\n0\t1\t1\n1\t2\t2.5\n",
           "0 1 1\n1 2 2.5\n",
       }) {
    BOOST_TEST_INFO(edges);
    BOOST_TEST(distance(arma::mat(read_graph(edges).problem.graph->weights()), path) == 0);
  }
  const char* named = "id,label\nc,A\n2,\n0,B\n";
  const Dataset data = read_graph("source,target\nc,2\n0,2.0\n", {.id = "id"}, named);
  BOOST_TEST(distance(arma::mat(data.problem.graph->weights()), arma::sign(path)) == 0);
  BOOST_TEST(data.schema.dimensions == 0);
  BOOST_TEST(read_graph("source,target\n", {}, "node,label\n0,A\n1,B\n").warnings.empty());
}

BOOST_AUTO_TEST_CASE(bad_edges_are_refused_with_their_line) {
  const auto fails = [](const std::string& line, const char* words) {
    return fails_with([&] { read_graph("source,target,weight\n0,1,1\n" + line); }, words);
  };
  BOOST_TEST(fails("1,2,-1", "line 3, column 'weight': '-1' is not a weight"));
  BOOST_TEST(fails("1,2,", "line 3, column 'weight'"));
  BOOST_TEST(fails("1,3,1", "line 3, column 'target': '3' is not a row number from 0 to 2"));
  BOOST_TEST(fails("1,0,2", "lines 2 and 3"));
  BOOST_TEST(fails_with([] { read_graph("a,b\n0,1\n"); }, "source and target"));
  const ReadOptions by_id{.id = "id"};
  BOOST_TEST(fails_with([&] { read_graph("source,target\na,c\n", by_id, "id,label\na,A\nb,B\n"); },
                        "'c' is not in the data's column 'id'"));
  BOOST_TEST(fails_with([&] { read_graph("source,target\na,a\n", by_id, "id,label\na,A\na,B\n"); },
                        "names both"));
}

BOOST_AUTO_TEST_SUITE_END()
