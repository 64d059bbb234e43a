#include "io/reading.hpp"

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
