#include "formats/sources.hpp"
#include "io/reading.hpp"
#include "table/held_rows.hpp"
#include "table/typed_table.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(arff)

const std::string arff_header =
    "% birds\n@RELATION 'two words'\n\n@attribute 'body mass' REAL\n@Attribute grade{1, 2,'5 %'}\n"
    "@attribute\tkind\t{a,\"b, c\"} % last\n@data\n";

BOOST_AUTO_TEST_CASE(dense_and_sparse_rows_read_as_the_same_table_in_csv) {
  const Dataset csv = read_text("body mass,grade,label\n1.5,2,a\n0,1,\"b, c\"\n,5 %,\n2,1,a\n",
                                {.categorical = {"grade"}});
  for (const char* rows : {"1.5,2,a\n0, 1, 'b, c' % note\n\n?,'5 \\%',?\n2\t1\ta",
                           "{0 1.5, 1 2}\n{2 \"b, c\"}\n% note\n{0 ?,1 '5 %',2 ?}\n{0 2}\n"}) {
    const Dataset data = read_text(arff_header + rows, {}, "no-extension");
    BOOST_TEST(distance(rows_of(data), rows_of(csv)) == 0);
    BOOST_TEST(labels_of(data) == labels_of(csv));
    BOOST_TEST(columns_of(data) == columns_of(csv));
    BOOST_TEST(mentions(data.notes, "the last column, 'kind', as the labels"));
  }
}

BOOST_AUTO_TEST_CASE(a_nominal_last_attribute_comes_before_a_numeric_target) {
  const std::string rest = "\n@attribute kind {a,b}\n@data\n1,a\n2,b\n1,b\n";
  const Dataset data = read_text("@relation r\n@attribute target numeric" + rest, {}, "r.arff");
  BOOST_TEST(labels_of(data) == (Names{"a", "b", "b"}));
  BOOST_TEST(columns_of(data) == Names{"target"});
  BOOST_TEST(labels_of(read_text("@relation r\n@attribute target {1,2}" + rest, {}, "r.arff")) ==
             (Names{"1", "2", "1"}));
}

BOOST_AUTO_TEST_CASE(a_declared_value_is_no_gap) {
  const std::string text =
      "@relation r\n@attribute x real\n@attribute mark "
      "{'?',NA,'!'}\n@data\n1,'?'\n?,?\n'?',NA\nNaN,!\n5,?\n";
  const Dataset data = read_text(text, {}, "r.arff");
  BOOST_TEST(data.schema.classes == (Names{"!", "?", "NA"}));
  BOOST_TEST(arma::accu(data.problem.labels.counts()) == 3);
  BOOST_TEST(distance(rows_of(data).col(0), arma::vec{1, -99, -99, -99, 5}) == 0);
}

BOOST_AUTO_TEST_CASE(spaces_may_part_the_values) {
  const std::string header =
      "@relation r\n@attribute x real\n@attribute y real\n@attribute k {a 'b, c'}\n@data\n";
  for (const char* rows :
       {"1 0 a\n3.5  4 'b, c' % note", "1, 0 a\n3.5 4,'b, c'", "{0 1}\n{0 3.5 1 4 2 'b, c'}"}) {
    const Dataset data = read_text(header + rows, {}, "r.arff");
    BOOST_TEST(distance(rows_of(data), {{1, 0}, {3.5, 4}}) == 0);
    BOOST_TEST(labels_of(data) == (Names{"a", "b, c"}));
  }
}

BOOST_AUTO_TEST_CASE(wide_sparse_rows_stay_sparse_and_equal_their_dense_table) {
  constexpr std::size_t words = 300;
  constexpr std::size_t rows = 150;
  std::string arff = "@relation r\n@attribute color {red,blue}\n";
  std::string csv = "color,";
  for (std::size_t j = 0; j < words; ++j) {
    arff += fmt::format("@attribute w{} {}\n", j, j % 2 == 0 ? "numeric" : "{0,1}");
    csv += fmt::format("w{},", j);
  }
  arff += "@attribute class {a,b}\n@data\n";
  csv += "class\n";
  for (std::size_t row = 0; row < rows; ++row) {
    arff += row % 3 == 0 ? "{0 blue, " : "{";
    csv += row % 3 == 0 ? "blue," : "red,";
    for (std::size_t j = 0; j < words; ++j) {
      const bool filled = (j + 7 * row) % 50 == 0;
      const std::string value = j == 0 && row < 100 ? "?"
                                : j % 2 == 0        ? fmt::to_string(row + 0.5)
                                                    : "1";
      if (filled) arff += fmt::format("{} {}, ", j + 1, value);
      csv += (filled ? value : "0") + ',';
    }
    arff += fmt::format("{} {}}}\n", words + 1, "ab?"[row % 3]);
    csv += fmt::format("{}\n", "ab?"[row % 3]);
  }
  for (const Names& ignore : {Names{}, Names{"color", "w0"}}) {
    const Dataset sparse = read_text(arff, {.ignore = ignore, .keep_table = true}, "r.arff");
    const Dataset dense = read_text(csv, {.ignore = ignore});
    BOOST_TEST(sparse.table->numbers.is_sparse());
    BOOST_TEST(sparse.problem.features.is_sparse());
    BOOST_TEST(distance(rows_of(sparse), rows_of(dense)) == 0);
    BOOST_TEST(labels_of(sparse) == labels_of(dense));
    BOOST_TEST(distance(rows_of(read_for(sparse, arff)), rows_of(dense)) == 0);
    BOOST_TEST(distance(rows_of(read_for(dense, arff)), rows_of(dense)) == 0);
  }

  // A sample of a large file holds its rows in the same form.
  const Scratch scratch;
  InputFile file(scratch.put("r.arff", arff));
  HeldRows held;
  std::vector<Names> cells;
  arff_source(file)->for_each_row(
      [&](const Row& row) {
        held.add(row);
        cells.push_back(row.texts());
      },
      false);
  std::size_t next = 0;
  held.for_each([&](const Row& row) {
    BOOST_TEST((row.listed->size() < 10 && row.texts() == cells[next++]));
  });
  BOOST_TEST(next == rows);
}

BOOST_AUTO_TEST_CASE(faults_are_refused_with_their_line) {
  for (const auto& [row, words] : {std::pair("1,2", "the row needs 3 values"),
                                   {"1,2,a,b", "the row needs 3 values"},
                                   {"1,3,a", "the column 'grade' holds '3'"},
                                   {"x,2,a", "the column 'body mass' holds 'x'"},
                                   {"1,2,'a", "a quote is never closed"},
                                   {"{0 1", "a brace is never closed"},
                                   {"{3 1}", "'3' is not an index"},
                                   {"{1 1, 0 1}", "'0' is not an index"},
                                   {"1,2,a,{5}", "a weight in braces"}}) {
    BOOST_TEST(refused(arff_header + row, std::string("line 8: ") + words));
  }
  BOOST_TEST(refused("@relation r\n@attribute bag relational\n", "line 2: the type 'relational'"));
  BOOST_TEST(refused("@relation r\n@attribute x real\n", "no line @data"));
}

BOOST_AUTO_TEST_SUITE_END()
