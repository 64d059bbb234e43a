#include "io/reading.hpp"

namespace semisup::testing {
namespace {

Dataset read_objects(std::string_view text, ReadOptions options = {}) {
  options.keep_cells = true;
  return read_text(text, options, "data.jsonl");
}

auto objects_refused(std::string_view text, std::string_view words) {
  return refused(text, words, {}, "data.jsonl");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(json_lines)

BOOST_AUTO_TEST_CASE(keys_may_be_absent_late_or_in_any_order) {
  const std::string text =
      "\xEF\xBB\xBF"
      R"({"x": 1.5, "e": [1, 2]})"
      "\r\n\r\n"
      R"({"e": [3, null], "x": NaN, "label": "NaN \"A\""})"
      "\r\n"
      R"({"x": 1.234, "e": [5, 6e0], "label": ["caf\u00e9 \ud83d\ude00"]})";
  for (const Dataset& data : {read_objects(text), read_text(gzipped(text), {}, "unnamed")}) {
    BOOST_TEST(columns_of(data) == (Names{"x", "e"}));
    BOOST_TEST((data.schema.columns[1].kind() == ColumnKind::embedding));
    BOOST_TEST(labels_of(data) == (Names{"?", "NaN \"A\"", "café 😀"}));
    const Dataset same =
        read_text("x,e,label\n1.5,\"[1, 2]\",\n,\"[3, null]\",A\n1.234,\"[5, 6]\",B\n");
    BOOST_TEST(distance(rows_of(data), rows_of(same)) == 0);
  }
}

BOOST_AUTO_TEST_CASE(texts_without_labels_in_most_rows_are_read) {
  std::string text;
  for (int row = 0; row < 30; ++row) {
    text += fmt::format(R"({{"text": "please help, my {} number {} is late", "label": {}}})"
                        "\n",
                        row % 2 == 0 ? "invoice" : "package", row,
                        row == 20   ? "\"billing\""
                        : row == 21 ? "\"shipping\""
                                    : "null");
  }
  const Dataset data = read_objects(text);
  BOOST_TEST((data.schema.columns.at(0).kind() == ColumnKind::text));
  BOOST_TEST(data.schema.classes == (Names{"billing", "shipping"}));
  BOOST_TEST(arma::all(data.problem.labels.labeled_rows() == arma::uvec{20, 21}));
}

BOOST_AUTO_TEST_CASE(every_kind_of_value_has_a_cell) {
  const Dataset data = read_objects(
      R"({"id": 9007199254740993, "m": {"x": 1, "n": {"k": "01"}}, "b": true, "t": ["a", "b"], "label": [2]}
         {"id": 18446744073709551615, "m": {"x": 2.5}, "b": false, "t": [], "label": []})");
  BOOST_TEST(data.header == (Names{"id", "m.x", "m.n.k", "b", "t", "label"}));
  BOOST_TEST(data.cells[0] == (Names{"9007199254740993", "1", "01", "true", R"(["a","b"])", "2"}));
  BOOST_TEST(data.cells[1] == (Names{"18446744073709551615", "2.5", "", "false", "", ""}));
}

BOOST_AUTO_TEST_CASE(it_gives_labels_and_edges_too) {
  const Scratch scratch;
  const Dataset data =
      read_text("id,x\na,1\nb,2\nc,4\n",
                {.label_files = {scratch.put("labels.jsonl", R"({"id": "c", "label": 7})")},
                 .graph = scratch.put("edges.jsonl", R"({"source": "a", "target": "c"})")});
  BOOST_TEST(labels_of(data) == (Names{"?", "?", "7"}));
  BOOST_TEST(data.problem.graph->nodes() == 3);
}

BOOST_AUTO_TEST_CASE(faults_name_their_line) {
  const std::string first = "{\"x\": 1, \"label\": \"A\"}\n";
  for (const char* line : {"{\"x\": 2", "{\"x\": 2} {\"x\": 3}", "[2]", "{'x': 2}", "{\"x\": 2},"})
    BOOST_TEST(objects_refused(first + line, "line 2: '"), line);
  BOOST_TEST(objects_refused(first + R"({"x": 2, "x": 3})", "line 2 has the key 'x' twice"));
  BOOST_TEST(objects_refused(first + R"({"x": "a\u0000"})", "zero byte"));
  BOOST_TEST(objects_refused(first + R"({"x": 1e999})", "too large"));
  BOOST_TEST(objects_refused(first + R"({"x": 2, "label": ["A", "B"]})", "several classes"));
  BOOST_TEST(objects_refused("[\n  {\n    \"x\": 1\n  }\n]", "one JSON list"));
  BOOST_TEST(objects_refused("\n", "is empty"));
  BOOST_TEST(objects_refused(repeated("{\"a\":", 70) + "1" + repeated("}", 70), "64 levels"));
  std::string scattered;
  for (int row = 0; row < 5000; ++row) scattered += fmt::format("{{\"k{}\": 1}}\n", row);
  BOOST_TEST(objects_refused(scattered, "only 5000 cells hold anything"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
