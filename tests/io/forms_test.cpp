#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "formats/delimiters_simd.hpp"
#include "io/reading.hpp"
#include "table/cell_text.hpp"
#include "table/short_decimal.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(forms)

BOOST_AUTO_TEST_CASE(every_form_of_a_table_reads_as_the_clean_one) {
  const Names forms{
      "x,y,label\n1.5,2,A\n-3,4000.25,\n5,6,B\n",
      "x,y,label\n1.5,2,A\n-3,4000.25,\n5,6,B",
      "\xEF\xBB\xBFx,y,label\r\n1.5,2,A\r\n-3,4000.25,\r\n5,6,B\r\n",
      "x,y,label\r1.5,2,A\r-3,4000.25,\r5,6,B\r",
      "x,y,label\r\r\n1.5,2,A\r\r\n-3,4000.25,\r\r\n5,6,B\r\r\n",
      "x\ty\tlabel\n1.5\t2\tA\n-3\t4000.25\t\n5\t6\tB\n",
      "x|y|label\n1.5|2|A\n-3|4000.25|?\n5|6|B\n",
      "x  y  label\n 1.5  2 A\n-3 4000.25  NA\n5 6 B \n",
      ("label     x        y  \n"
       "A       1.5        2  \n"
       "?        -3  4000.25  \n"
       "B         5        6  \n"),
      "x;y;label\n1.5;2;A\n-3;4000.25;\n5;6;B\n",
      "x;y;label\n1,5;2,0;A\n-3,0;4000,25;\n5,0;6,0;B\n",
      "sep=;\nx;y;label\n1,5;2;A\n−3;4.000,25;\n5;6;B\n",
      "x;y;label\n1,5;2;A\n-3;4\u202F000,25;\n5;6;B\n",
      "x,y,label\n\"1,5\",2,A\n-3,\"4000,25\",\n5,6,B\n",
      "x,y,label\n150%,$2,A\n-300%,\"$4,000.25\",\n500%,$6,B\n",
      "x,y,label\n+15e-1,2.,A\n-.3E+1,4000.250,NaN\n05,6,B\n",
      "\"x\",\"y\",\"label\"\n\"1.5\",\"2\",\"A\"\n\"-3\",\"4000.25\",\"\"\n\"5\",\"6\",\"B\"\n",
      " x , y , label \n 1.5 ,\t2, \"A\" \n-3,\u00A04000.25, \n5,6,B\u00A0\n",
      "X,Y,Class\n1.5,2,A\n-3,4000.25,\n5,6,B\n",
      "TARGET,x,y\nA,1.5,2\n,-3,4000.25\nB,5,6\n",
      "\n\nx,y,label\n\n1.5,2,A\n\n-3,4000.25,\n \n5,6,B\n,,\n\n",
      "Birds of 2024\nx,y,label\n1.5,2,A\n-3,4000.25,\n5,6,B\n",
      "Birds, 2024\nx,y,label\n1.5,2,A\n-3,4000.25,\n5,6,B\n",
      "Birds,,\nas of May,,\n,,\nx,y,label\n1.5,2,A\n-3,4000.25,\n5,6,B\n",
      "Birds, big, small;;\nx;y;label\n1,5;2;A\n-3;4000,25;\n5;6;B\n",
      "x,y,label,,\n1.5,2,A,,\n-3,4000.25,,,\n5,6,B,,\n",
      "x,y,label\n1.5,2,A,\n-3,4000.25,,\n5,6,B,\n",
      "x,y,label,\n1.5,2,A\n-3,4000.25,\n5,6,B\n",
      ",x,y,label\n0,1.5,2,A\n1,-3,4000.25,\n7,5,6,B\n",
      "Unnamed: 0,x,y,label\n0,1.5,2,A\n1,-3,4000.25,\n2,5,6,B\n",
      "\"\",\"x\",\"y\",\"label\"\n\"1\",1.5,2,\"A\"\n\"2\",-3,4000.25,NA\n\"3\",5,6,\"B\"\n",
      "\"x\"\t\"y\"\t\"label\"\n\"1\"\t1.5\t2\t\"A\"\n\"2\"\t-3\t4000.25\tNA\n\"3\"\t5\t6\t\"B\"\n",
      "x,y,notes,label\n1.5,2,\"a, \"\"b\"\"\r\n\r\nc\",A\n-3,4000.25,5\" nail,\n5,6,,B\n",
      gzipped("x,y,label\n1.5,2,A\n") + gzipped("-3,4000.25,\n5,6,B\n"),
  };
  for (const std::string& form : forms) {
    BOOST_TEST_CONTEXT(form) {
      Dataset data;
      BOOST_CHECK_NO_THROW(data = read_text(form));
      BOOST_TEST(distance(rows_of(data), {{1.5, 2}, {-3, 4000.25}, {5, 6}}) == 0);
      BOOST_TEST(labels_of(data) == (Names{"A", "?", "B"}));
      BOOST_TEST(data.ids.empty());
    }
  }
}

BOOST_AUTO_TEST_CASE(the_header_of_numpy_savetxt_is_read) {
  for (const char* form :
       {"# label x y\n0 1.5e+00 2\nnan 3 4\n", "# birds\n# label,x,y\n0,1.5,2\nnan,3,4\n"}) {
    const Dataset data = read_text(form);
    BOOST_TEST(columns_of(data) == (Names{"x", "y"}));
    BOOST_TEST(distance(rows_of(data), {{1.5, 2}, {3, 4}}) == 0);
    BOOST_TEST(labels_of(data) == (Names{"0", "?"}));
  }
}

BOOST_AUTO_TEST_CASE(random_cells_survive_quoting_and_every_buffer_boundary) {
  const Names pieces{"a", "é", "字", ",", ";", "\t", "\"", "\n", " ", "'", "1"};
  Random random(1);
  for (const char delimiter : {',', ';', '\t'}) {
    const arma::mat values = random.normal(4000, 1);
    std::string text = fmt::format("id{0}x{0}label\r\n", delimiter);
    Names ids;
    for (const double value : values) {
      std::string& id = ids.emplace_back("<");
      for (std::size_t i = random.below(9); i > 0; --i) id += pieces[random.below(pieces.size())];
      text += '"';
      for (const char letter : id += ">") text.append(letter == '"' ? 2 : 1, letter);
      text += fmt::format("\"{0}{1}{0}A\r\n", delimiter, value);
    }
    const Dataset data = read_text(text, {.id = "id"});
    BOOST_TEST(data.ids == ids);
    BOOST_TEST(distance(rows_of(data), values) == 0);
  }
}

BOOST_AUTO_TEST_CASE(short_decimals_are_rounded_as_strtod_rounds_them) {
  Random random(2);
  for (int i = 0; i < 20'000; ++i) {
    const double value = random.normal() * std::pow(10.0, random.below(7));
    const std::string text = fmt::format("{:.{}f}", value, random.below(8));
    BOOST_REQUIRE_EQUAL(short_decimal(text, '.'), std::stod(text));
  }
  for (const char* text : {"", "-", ".", "-.", "1.2.3", "1-", "1e5", "1234567890123456"}) {
    BOOST_TEST(std::isnan(short_decimal(text, '.')), text);
  }
}

BOOST_AUTO_TEST_CASE(any_short_text_is_a_decimal_as_strtod_reads_it_or_is_none) {
  Random random(3);
  for (int i = 0; i < 30'000; ++i) {
    std::string body(random.below(18), '0');
    for (char& letter : body) letter = static_cast<char>('0' + random.below(10));
    for (std::size_t odd = random.below(3); odd > 0 && !body.empty(); --odd)
      body[random.below(body.size())] =
          random.below(3) > 0 ? ',' : static_cast<char>(random.below(256));
    if (body.starts_with('-')) continue;
    const auto marks = std::ranges::count(body, ',');
    const bool plain = body.find_first_not_of("0123456789,") == std::string::npos && marks <= 1 &&
                       std::ssize(body) > marks && body.size() <= 15;
    std::string text = (i % 2 == 0 ? "-" : "") + body;
    const double value = short_decimal(text, ',');
    std::ranges::replace(text, ',', '.');
    BOOST_REQUIRE_MESSAGE(plain ? value == std::stod(text) : std::isnan(value), text);
  }
}

BOOST_AUTO_TEST_CASE(delimiters_are_found_in_lines_of_any_length) {
  Random random(4);
  for (std::size_t size = 0; size < 200; ++size) {
    std::string line(size, 'x');
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < size; ++i) {
      if (random.below(3) == 0) line[expected.emplace_back(i)] = ';';
    }
    std::vector<std::size_t> places(size + 1);
    places.resize(find_delimiters(line, ';', places.data()));
    BOOST_TEST(places == expected);
  }
}

BOOST_AUTO_TEST_CASE(line_numbers_are_the_files_own) {
  BOOST_TEST(
      refused("Title\n\nx,notes,label\n1,\"a\nb\",A\n\n2,,B\noops,,\n", "line 8, column 'x'"));
  // Some CRLF is split between two reads, whatever their size.
  for (const std::string_view padding : {"", " ", "  ", "   ", "    "}) {
    const std::string start = "x,label" + std::string(padding) + "\r\n";
    BOOST_TEST(
        refused(start + repeated("1,A\r\n", 20'000) + "1,A,2\r\n", "line 20002 has 3 cells"));
  }
}

BOOST_AUTO_TEST_CASE(broken_text_is_refused_with_its_cause) {
  BOOST_TEST(refused("", "is empty"));
  BOOST_TEST(refused("x,label\n", "no rows"));
  BOOST_TEST(refused("x,y,label\n1,2,A\n3,4\n5,6,B\n", "line 3 has 2 cells, but line 1 has 3"));
  BOOST_TEST(refused("x,label\n1,A\n2,\"B\n3,A\n", "line 3, column 2: a quote is never closed"));
  BOOST_TEST(refused("x,label\n1,A\n2,\"B\" c\n", "line 3, column 2: text follows a closing"));
  BOOST_TEST(refused("x,label\n1,A\n2,caf\xE9\n", "line 3 is not UTF-8"));
  BOOST_TEST(refused(std::string("\xFF\xFEx\0,\0", 6), "UTF-16"));
  BOOST_TEST(refused("PK\x03\x04 and so on", "workbook"));
  BOOST_TEST(refused("1.5,2,A\n3,4,B\n", "`header`"));
  BOOST_TEST(refused("x,kind\n1,A\n", "`label`"));
  BOOST_TEST(refused("x,kind\n1,A\n", "did you mean 'kind'", {.label = "knid"}));
  BOOST_TEST(refused("x,class,label\n1,A,B\n", "several columns"));
  BOOST_TEST(fails_with([] { read_dataset("absent.csv"); }, "cannot read absent.csv"));
  BOOST_TEST(fails_with([] { read_dataset("tests"); }, "cannot read tests"));

  const std::string packed = gzipped("x,label\n" + repeated("1,A\n2,B\n", 100));
  BOOST_TEST(refused(packed.substr(0, packed.size() - 4), "cut off"));
  BOOST_TEST(refused(packed.substr(0, packed.size() - 8) + "12345678", "damaged"));
}

BOOST_AUTO_TEST_CASE(a_decimal_mark_is_never_guessed_in_silence) {
  const std::string open = "x\tlabel\n1,234\tA\n5,678\tB\n";
  BOOST_TEST(refused(open, "line 2, column 'x': '1,234' may have a decimal mark"));
  BOOST_TEST(rows_of(read_text(open, {.decimal = ','}))[0] == 1.234);
  BOOST_TEST(rows_of(read_text(open, {.decimal = '.'}))[0] == 1234);
  BOOST_TEST(rows_of(read_text(open + "0,125\t\n"))[0] == 1.234);
  BOOST_TEST(refused("x;y;label\n1,5;2.5;A\n3;4;B\n", "has a decimal comma, but"));
  BOOST_TEST(refused("x;label\n1.234;A\n987;B\n", "`decimal=comma`"));
  BOOST_TEST(rows_of(read_text("x;label\n1.234;A\n9.870;B\n"))[0] == 1.234);
  BOOST_TEST(mentions(read_text("x;label\n1.234;A\n9,5;B\n").notes, "thousands"));
  BOOST_TEST(refused("x,label\n1.5,A\n2,B\n", "'1.5' is not", {.decimal = ','}));
}

BOOST_AUTO_TEST_CASE(stray_quotes_do_not_swallow_rows) {
  const std::string start = "id;text;label\n1;reset my password;a\n";
  BOOST_TEST(refused(start + "2;\"my price;\n3;late again;b\n4;a screen of 15\";\n",
                     "line 3: the quote that opens here closes on line 5"));
  BOOST_TEST(refused(start + "2;\"my price;b\n3;a screen of 15\";\n", "closes on line 4"));
  for (const std::string cell : {"Hello,\nplease help", "Hi, you\nit is late, again\nthanks, Ann",
                                 "one,\ntwo,\nthree", "1,a\n2,b\n3\n"}) {
    const Dataset data = read_text("text,label\n\"" + cell + "\",a\nbye,b\n",
                                   {.keep_cells = true, .text = {"text"}});
    BOOST_TEST(data.cells.at(0).at(0) == trim(cell));
  }
}

BOOST_AUTO_TEST_CASE(a_last_row_that_sums_up_the_others_is_left_out) {
  const std::string rows = "name,x,label\na,1,A\nb,2.5,B\n";
  for (const char* totals : {"Total,3.5,\n", ",,\nSum,3.5,2\nMean,1.75,\n"}) {
    const Dataset data = read_text(rows + totals);
    BOOST_TEST(labels_of(data).back() != "2");
    BOOST_TEST(rows_of(data).max() == 2.5);
    BOOST_TEST(mentions(data.notes, "left out the totals"));
  }
  BOOST_TEST(labels_of(read_text(rows + "Total,9,C\n")) == (Names{"A", "B", "C"}));
  BOOST_TEST(labels_of(read_text(rows + "Total,3.5,C\nd,1,\n")) == (Names{"A", "B", "C", "?"}));
  BOOST_TEST(labels_of(read_text("x,y,label\n1,2,A\n3,4,B\nTotal,6,\n")) == (Names{"A", "B"}));
}

BOOST_AUTO_TEST_CASE(flags_override_the_layout) {
  BOOST_TEST(refused("By,Ann\nx,label\n1,A\n", "`first_line`"));
  BOOST_TEST(mentions(read_text("x,label\n1,2,A\n3,4,B\n").notes, "one cell short"));
  const Dataset bare = read_text("1.5,2,A\n3,4,B\n", {.label = "3", .header = false});
  BOOST_TEST(distance(rows_of(bare), {{1.5, 2}, {3, 4}}) == 0);
  const Dataset late =
      read_text("\"a\"b:c\nx:label\n1:A\n2:B\n", {.delimiter = ':', .first_line = 2});
  BOOST_TEST(labels_of(late) == (Names{"A", "B"}));
}

BOOST_AUTO_TEST_CASE(files_are_joined_in_order) {
  const Scratch scratch;
  const auto first = scratch.put("a.csv", "x,label\n1.5,A\n");
  const Dataset data = read_datasets({first, scratch.put("b.tsv", "X\tLabel\n2\tB\n")});
  BOOST_TEST(distance(rows_of(data), arma::vec{1.5, 2}) == 0);
  const auto other = scratch.put("c.csv", "label,y\nB,2\n");
  BOOST_TEST(fails_with([&] { read_datasets({first, other}); }, "same columns"));
  const auto sparse = scratch.put("d.svm", "1 1:2\n");
  BOOST_TEST(fails_with([&] { read_datasets({first, sparse}); }, "different formats"));
}

BOOST_AUTO_TEST_CASE(reading_stops_on_request) {
  const std::stop_source source;
  source.request_stop();
  BOOST_CHECK_THROW(read_dataset("datasets/iris.csv", {}, {.stop = source.get_token()}), Cancelled);
}

BOOST_AUTO_TEST_SUITE_END()
