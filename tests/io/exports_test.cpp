#include "files/schema_record.hpp"
#include "io/reading.hpp"

// Files as survey tools, banks, trackers and other learners write them.

using namespace semisup;
using namespace semisup::testing;

namespace {

/// As a model file gives it back. Releases 0.1.0 and 0.2.0 wrote none of `lacking`.
Dataset as_stored(const Dataset& data, const Names& lacking = {}) {
  const Record whole = schema_record(data.schema);
  const auto without = [](const Record& record, const Names& names) {
    Record rest(record.kind());
    for (const auto& [name, value] : record.entries()) {
      if (std::ranges::count(names, name) == 0) rest.set(name, value);
    }
    return rest;
  };
  std::vector<Record> columns;
  for (const Record& column : whole.children("columns"))
    columns.push_back(without(column, lacking));
  Dataset loaded{.schema = load_schema(without(whole, {"columns"}).set("columns", columns))};
  loaded.schema.dimensions = data.schema.dimensions;
  return loaded;
}

/// What becomes of a cell, in a column of dates.
double days_of(std::string_view cell) {
  return rows_of(
      read_text(fmt::format("t,label\n\"{}\",a\n2000-01-01,b\n", cell), {.numeric = {"t"}}))[0];
}

Dataset read_svm(std::string_view text, const ReadOptions& options = {}) {
  return read_text(text, options, "no-extension");
}

Dataset read_svm_for(const Dataset& fitted, std::string_view text) {
  return read_new_rows({Scratch().put("new.svm", text)}, as_stored(fitted).schema);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(exports)

BOOST_AUTO_TEST_CASE(further_header_rows_are_skipped) {
  const std::string header = "id,mass,depth,sex,label\n";
  const std::string first = "r1,3.5,17,f,A\nr2,4.5,18,m,\n";
  const std::string last = "r3,2.5,21,f,B\nr4,1.5,19,m,A\n";
  const std::string codes =
      R"("{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}","{""ImportId"":""QID2""}",)"
      R"("{""ImportId"":""QID3""}","{""ImportId"":""QID4""}")"
      "\n";
  const std::string qualtrics = header + "Response ID,Your mass?,How deep?,Sex,Topic\n" + codes;
  const Dataset clean = read_text(header + first + last);
  for (const auto& [top, middle] : std::vector<std::pair<std::string, std::string>>{
           {header + ",Open-Ended Response,Open-Ended Response,Response,Response\n", ""},
           {qualtrics, ""},
           {qualtrics, qualtrics},
           {header + codes, ""},
           {header + "Response ID,mass,How deep?,Sex,Topic\n", ""},
           {header + ",kg,mm,,\n", ""},
           {header + "\n[-],(kilograms),,-,\n", ""},
           {"Bird,Body,,Sex,Kind\n" + header, ""},
           {header, header},
           {"\xEF\xBB\xBF" + header, "\xEF\xBB\xBF" + header}}) {
    const std::string text = fmt::format("{}{}{}{}", top, first, middle, last);
    BOOST_TEST_CONTEXT(text) {
      const Dataset data = read_text(text);
      BOOST_TEST(distance(rows_of(data), rows_of(clean)) == 0);
      BOOST_TEST(labels_of(data) == labels_of(clean));
      BOOST_TEST(distance(rows_of(read_for(clean, text)), rows_of(clean)) == 0);
    }
  }
  const Dataset choices = read_text(
      "id,Pets?,,,,label,,\n,Cat,Dog,Fish,Bird,Response,Other,None\n"
      "1,Cat,Dog,Fish,Bird,A,x,y\n2,,Dog,,,B,,\n3,Cat,,,,A,,\n4,,,,,B,,\n");
  BOOST_TEST(labels_of(choices) == (Names{"A", "B", "A", "B"}));
}

BOOST_AUTO_TEST_CASE(a_first_row_of_data_is_never_taken_for_a_header) {
  const std::string rest = "3.5,17,A\n4.5,18,B\n2.5,19,\n";
  BOOST_TEST(refused("x,y,label\nerr,err,A\n" + rest, "line 2"));
  BOOST_TEST(refused("x,y,label\nfailed,failed,\n" + rest, "line 2"));
  BOOST_TEST(read_text("x,y,label\nNA,NA,\n" + rest).problem.features.rows() == 4);
  BOOST_TEST(read_text("x,y,label\nx,x,\n" + rest, {.missing = {"x"}}).problem.features.rows() ==
             4);
  BOOST_TEST(labels_of(read_text("x,label\n,Response\n1,Request\n2,Response\n")).size() == 3);
  BOOST_TEST(read_text("0,1\n0,1\n2,3\n", {.label = "1"}).problem.features.rows() == 2);
}

BOOST_AUTO_TEST_CASE(a_first_row_of_dates_and_amounts_is_no_header) {
  const ReadOptions any{.labels_optional = true};
  for (const char* text : {"01.03.2024;SUNNY MARKET;-7,49;EUR\n02.03.2024;BAKERY;-34,83;EUR\n",
                           "1 Mar 2024,TAXI,7\n2 Mar 2024,GAS,34\n", "TAXI,($7.49)\nGAS,$3.10\n"}) {
    BOOST_TEST(refused(text, "line 1 looks like a row of data", any));
  }
  for (const char* header : {"id,2024-01-01,2024-02-01,2024-03-01", "id,400.5,401.5,402.5",
                             "id,2023,x,2020", "label,0.5,2024-01-01,y"}) {
    const Dataset data = read_text(fmt::format("{}\na,1,2,4\nb,3,5,9\n", header), any);
    BOOST_TEST(data.problem.features.dimensions() == 3);
  }
}

BOOST_AUTO_TEST_CASE(short_texts_whose_words_recur_are_text) {
  const Names shops{"SUNNY MARKET", "CORNER BAKERY", "METRO TAXI", "DELTA GAS", "CITY CINEMA"};
  const auto payee = [&](int row) {
    return fmt::format("{} {} {}", shops[row % 5], 1000 + 37 * row, row % 3 == 0 ? "CORK" : "BRAY");
  };
  for (const char* name : {"payee", "Merchant Name"})
    BOOST_TEST((read_text(table_with(name, payee)).schema.columns[0].kind() == ColumnKind::text));
  BOOST_TEST(columns_of(read_text(table_with("Full Name", payee))) == Names{"x"});
  const auto person = [](int row) { return fmt::format("Ann{} Lee{}", row % 60, row); };
  const auto sample = [](int row) { return fmt::format("Soil Core {}", row); };
  BOOST_TEST(read_text(table_with("who", person)).ids.size() == 100);
  BOOST_TEST(read_text(table_with("what", sample)).ids.size() == 100);
}

BOOST_AUTO_TEST_CASE(embeddings_are_read_as_python_prints_them) {
  for (const char* cell : {"[np.float64(1.5), np.float32(-2e-3), np.int64(3)]",
                           "array([ 1.5, -0.002,  3. ], dtype=float32)",
                           "tensor([[1.5, -0.002, 3]], device='cuda:0')"}) {
    const Dataset data = read_text(fmt::format("e,label\n\"{}\",a\n[4 5 6],b\n", cell));
    BOOST_TEST(distance(rows_of(data), {{1.5, -0.002, 3}, {4, 5, 6}}) == 0);
  }
  const std::string lists = "e,label\n[1 2],a\n[3 4],b\n[5 6],\n";
  BOOST_TEST(distance(rows_of(read_text(lists + "[],\n")).row(3), {{-99, -99}}) == 0);
  BOOST_TEST(refused(lists + "timeout,\n", "line 5, column 'e': 'timeout' is not a list of 2"));
  for (const char* cell : {"[-0.496  1.739 -1.17  ... -1.288  0.656]", "[0.12, 0.5, -0.2..."}) {
    const std::string text = table_with("e", [&](int) { return fmt::format("\"{}\"", cell); });
    BOOST_TEST(refused(text, "is a list that was cut short"));
    BOOST_TEST(columns_of(read_text(text, {.ignore = {"e"}})) == Names{"x"});
  }
}

BOOST_AUTO_TEST_CASE(amounts_in_brackets_or_with_a_last_minus_are_negative) {
  const Dataset points =
      read_text("a,label\n($153.03),x\n153.03-,x\n$(7),y\n\"(1,200.50)\",y\n(2.5%),y\n$4.50,y\n");
  BOOST_TEST(distance(rows_of(points), arma::vec{-153.03, -153.03, -7, -1200.5, -0.025, 4.5}) == 0);
  const Dataset commas = read_text("a;label\n1.153,03-;x\n7,50- €;x\n(7,50 €);y\n");
  BOOST_TEST(distance(rows_of(commas), arma::vec{-1153.03, -7.5, -7.5}) == 0);
  for (const char* cell : {"(-1.5)", "-1.5-", "(1.5", "(1.5-)", "2-"})
    BOOST_TEST(
        refused(fmt::format("a,label\n1.5,x\n2.5,y\n{},x\n", cell), "is not a finite number"));
}

BOOST_AUTO_TEST_CASE(dates_may_name_their_month) {
  const double day = 19783;  // 2024-03-01
  for (const char* cell : {"01/Mar/24", "1-MAR-2024", "01MAR2024", "1 March 2024", "2024-Mar-01",
                           "Mar 1, 2024", "Mar. 1, 24", "Friday, March 1st, 2024"}) {
    BOOST_TEST(days_of(cell) == day, cell);
  }
  for (const char* cell : {"01/Mar/24 6:00 PM", "Fri, 01 Mar 2024 18:00:00 GMT",
                           "01/Mar/2024:20:00:00 +0200", "March 1, 2024 at 6:00 PM"}) {
    BOOST_TEST(days_of(cell) == day + 0.75, cell);
  }
  for (const char* cell : {"30/Feb/24", "March 2024", "Mar 24 10:00:30", "1 Mars 2024"})
    BOOST_CHECK_THROW(days_of(cell), DataError);
  const auto created = [](int row) { return fmt::format("{:02}/Mar/24", row % 9 + 1); };
  BOOST_TEST(mentions(read_text(table_with("Created", created)).notes, "dates or times"));
}

BOOST_AUTO_TEST_CASE(two_digit_years_are_a_spreadsheets_but_an_old_model_keeps_its_own) {
  BOOST_TEST(days_of("3/13/30") == days_of("1930-03-13"));
  BOOST_TEST(days_of("13.3.29") == days_of("2029-03-13"));
  const Dataset fitted =
      read_text("born,label\n3/13/50,old\n3/16/92,young\n", {.numeric = {"born"}});
  const char* later = "born\n3/13/50\n3/13/69\n";
  BOOST_TEST(rows_of(read_for(as_stored(fitted), later))[0] == days_of("1950-03-13"));
  BOOST_TEST(distance(rows_of(read_for(as_stored(fitted, {"first-year"}), later)),
                      arma::vec{days_of("2050-03-13"), days_of("1969-03-13")}) == 0);
}

BOOST_AUTO_TEST_CASE(the_forms_of_a_letter_match_but_an_old_model_keeps_its_words) {
  const ReadOptions as_text{.text = {"t"}};
  for (const auto& [fitted, typed] : {std::pair("کیفیت پیک", "كيفيت پيك"),
                                      {"değişim için kırık", "DEĞİŞİM İÇİN KIRIK"},
                                      {"在哪?", "在哪？"}}) {
    const Dataset data = read_text(fmt::format("t,label\n{0},a\n{0},b\n", fitted), as_text);
    const std::string later = fmt::format("t\n{}\n", typed);
    BOOST_TEST(distance(rows_of(read_for(as_stored(data), later)), rows_of(data).row(0)) == 0);
  }
  Dataset old{
      .schema = {.columns = {{.name = "t", .terms = {"?", "kirik", "kırık"}, .idf = {1, 1, 1}}},
                 .dimensions = 3,
                 .sparse = true}};
  BOOST_TEST(
      distance(rows_of(read_for(as_stored(old, {"any-form"}), "t\nkırık？\n")), {{0, 0, 1}}) == 0);
  BOOST_TEST(read_text("x,label\n1,iade\n2,İADE\n3,arıza\n4,ARIZA\n").schema.classes.size() == 2);
}

BOOST_AUTO_TEST_CASE(other_kinds_of_text_are_refused_by_name) {
  BOOST_TEST(refused("reset my password\n__label__billing wrong price\n", "fastText", {}, "a.txt"));
  BOOST_TEST(refused("```csv\nx,label\n1,a\n2,b\n```\n", "Markdown code fence"));
  BOOST_TEST(labels_of(read_text("label,x\n__label__a,1\n__label__b,2\n")).size() == 2);
}

BOOST_AUTO_TEST_CASE(libsvm_rows_may_have_weights) {
  const Dataset plain = read_svm("0 2:1 3:2\n1 2:3\n0 3:4\n1 2:5 3:6\n");
  for (const char* text : {"0:1.0 2:1 3:2\n1:2.5 2:3\n0:1.0 3:4\n1:0.5 2:5 3:6\n",
                           "0 cost:1 2:1 3:2\n1 cost:2.5 2:3\n0 3:4\n1 qid:2 cost:0.5 2:5 3:6\n"}) {
    const Dataset data = read_svm(text);
    BOOST_TEST(distance(rows_of(data), rows_of(plain)) == 0);
    BOOST_TEST(labels_of(data) == labels_of(plain));
    BOOST_TEST(distance(data.problem.weights, arma::vec{1, 2.5, 1, 0.5}) == 0);
    BOOST_TEST(distance(rows_of(read_svm_for(data, text)), rows_of(plain)) == 0);
    BOOST_TEST(distance(rows_of(read_svm_for(data, "2:1 3:2\n")), rows_of(plain).row(0)) == 0);
  }
  BOOST_TEST(labels_of(read_svm("-1:2 1:1\n+1:3 1:2\n? 1:3\n")) == (Names{"-1", "+1", "?"}));
  const Dataset overlapping = read_svm(repeated("0:1 1:4 2:5\n1:1 1:6 2:7\n", 2));
  BOOST_TEST(distance(rows_of(read_svm_for(overlapping, "1:8 2:9\n1:3 2:2\n")), {{8, 9}, {3, 2}}) ==
             0);
  BOOST_TEST(refused("1 cost:-2 1:1\n", "line 1: 'cost:-2' has no weight", {}, "a.svm"));
}

BOOST_AUTO_TEST_CASE(libsvm_rows_without_labels_keep_their_first_entry) {
  const ReadOptions any{.format = Format::libsvm, .labels_optional = true};
  for (const char* lines :
       {"1:0.5 2:3\n2:0.7 3:1\n", "1:1 3:0.5\n2:1 3:0.7\n", "1:0.5 3:1\n1:0.7 2:2\n"}) {
    const Dataset data = read_svm(repeated(lines, 3), any);
    BOOST_TEST(data.schema.classes.empty());
    BOOST_TEST(data.problem.features.sparse().n_nonzero == 12);
  }
}

BOOST_AUTO_TEST_CASE(an_index_0_that_training_never_used_is_like_any_unseen_one) {
  const Dataset rows = read_svm_for(read_svm("0 2:6\n1 1:1\n"), "1 0:1 1:3 2:1 7:1\n");
  BOOST_TEST(distance(rows_of(rows), {{3, 1}}) == 0);
  BOOST_TEST(mentions(rows.notes, "left out 2 values"));
}

BOOST_AUTO_TEST_SUITE_END()
