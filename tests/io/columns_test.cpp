#include <fmt/format.h>

#include <semisup/method.hpp>
#include <semisup/pipeline.hpp>

#include "io/reading.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(columns)

BOOST_AUTO_TEST_CASE(what_is_no_feature_is_left_out_and_named) {
  const auto check = [&](const char* name, const char* why, const auto& cell) {
    BOOST_TEST_CONTEXT(name) {
      const Dataset data = read_text(table_with(name, cell));
      BOOST_TEST(columns_of(data) == Names{"x"});
      BOOST_TEST(mentions(data.notes, fmt::format("'{}' ({}", name, why)));
    }
  };
  for (const char* name : {"id", "Sample ID", "user_id", "PassengerId", "index"}) {
    check(name, "ids", [](int row) { return std::to_string(row * 7919 % 1000); });
  }
  check("one", "constant", [](int row) { return row == 9 ? "" : "7.0"; });
  check("word", "constant", [](int) { return "same"; });
  check("nothing", "empty", [](int) { return "NA"; });
  check("name", "ids", [](int row) { return fmt::format("bird {}", row); });
  check("sample", "row numbers", [](int row) { return std::to_string(row + 1); });
  check("restarting", "row numbers", [](int row) { return std::to_string(row % 40); });
  check("shuffled", "row numbers", [](int row) { return std::to_string(row * 37 % 100); });
  check("kept", "ids that rise", [](int row) { return std::to_string(3 * row + row % 2); });
  check("day", "dates", [](int row) { return fmt::format("2024-01-0{}", row % 5 + 1); });
  check("place", "free text", [](int row) { return fmt::format("town {}", row % 70); });
  check("seen", "free text", [](int row) { return row % 9 ? "" : "Nest was never full."; });

  const Dataset tickets = read_text(table_with(
      "ticket", [](int row) { return fmt::format("{}{}", row % 3 ? "" : "PC ", row * 7 % 90); }));
  BOOST_TEST(mentions(tickets.warnings, "'ticket' (numbers mixed with text"));
}

BOOST_AUTO_TEST_CASE(real_features_that_resemble_ids_are_kept) {
  const auto kept = [](const char* name, const auto& cell) {
    return columns_of(read_text(table_with(name, cell))) == Names{name, "x"};
  };
  BOOST_TEST(kept("acid", [](int row) { return std::to_string(row * 7919 % 1000); }));
  BOOST_TEST(kept("index", [](int row) { return fmt::format("1.5{}", row); }));
  BOOST_TEST(kept("row", [](int row) { return std::to_string(row % 10); }));
  BOOST_TEST(kept("sorted", [](int row) { return std::to_string(row / 2); }));
  const std::string alone = "x,label\n0,A\n1,\n2,\n3,\n4,\n5,\n6,\n7,\n8,\n9,\n10,B\n";
  BOOST_TEST(columns_of(read_text(alone)) == Names{"x"});
}

BOOST_AUTO_TEST_CASE(flags_override_every_guess) {
  const std::string text = table_with("id", [](int row) { return std::to_string(row); });
  BOOST_TEST(read_text(text).ids.back() == "99");
  BOOST_TEST(columns_of(read_text(text, {.numeric = {"ID"}})) == (Names{"id", "x"}));
  BOOST_TEST(read_text(text, {.categorical = {"id"}}).schema.dimensions == 101);
  BOOST_TEST(columns_of(read_text(text, {.ignore = {"x"}, .numeric = {"id"}})) == Names{"id"});
  BOOST_TEST(read_text(text, {.id = "x", .numeric = {"id"}}).ids[1] == "0.37");
  BOOST_TEST(refused(text, "no column to learn from", {.ignore = {"x"}}));
  BOOST_CHECK_THROW(read_text(text, {.ignore = {"x"}, .numeric = {"x"}}), OptionError);
  BOOST_TEST(columns_of(read_text("class,label\n1,A\n2,B\n", {.numeric = {"class"}})) ==
             Names{"class"});
}

BOOST_AUTO_TEST_CASE(categories_are_encoded_and_gaps_are_counted) {
  const Dataset data =
      read_text("sex,grade,mass,label\nm,K,1,A\nf,1,NA,B\n,1.0,3,\nf,P,-999.0,\nm,K,5,\nm,P,6,\n",
                {.missing = {"-999"}});
  // No sex, f, m; grades 1, K, P; the mass, and whether it is missing.
  const arma::mat expected{{0, 0, 1, 0, 1, 0, 1, 0}, {0, 1, 0, 1, 0, 0, -99, 1},
                           {1, 0, 0, 1, 0, 0, 3, 0}, {0, 1, 0, 0, 0, 1, -99, 1},
                           {0, 0, 1, 0, 1, 0, 5, 0}, {0, 0, 1, 0, 0, 1, 6, 0}};
  BOOST_TEST(distance(rows_of(data), expected) == 0);
  BOOST_TEST(mentions(data.notes, "3 missing cells in 'sex' and 'mass'"));
}

BOOST_AUTO_TEST_CASE(a_stray_word_among_numbers_is_an_error) {
  for (const char* word : {"heavy", "inf", "1.2.3", "1e999", "12 kg", "--5"}) {
    const auto cell = [&](int row) { return row == 40 ? word : std::to_string(row % 7); };
    BOOST_TEST(
        refused(table_with("mass", cell), fmt::format("line 42, column 'mass': '{}'", word)));
  }
  const std::string mostly =
      table_with("mass", [](int row) { return row % 3 ? "n.d." : std::to_string(row); });
  BOOST_TEST(refused(mostly, "'n.d.' is not a finite number"));
  BOOST_TEST(read_text(mostly, {.missing = {"n.d."}}).schema.columns.size() == 2);
  BOOST_TEST(refused("x,label\n1e200,A\n2,B\n", "line 2, column 'x': '1e200' is beyond"));
}

BOOST_AUTO_TEST_CASE(every_method_takes_a_class_called_minus_one_and_a_repeated_column) {
  const Dataset data = read_text("x,y,y,label\n0,1,1,?\n.1,.9,.9,-1\n1,.1,.1,1\n1.1,0,0,?\n");
  BOOST_TEST(data.schema.classes == (Names{"-1", "1"}));
  BOOST_TEST(columns_of(data) == (Names{"x", "y", "y.1"}));
  for (const std::string& name : method_names()) {
    BOOST_TEST_INFO(name);
    const Fit fit = Pipeline({.method = make_learner(name)}).fit(data.problem);
    BOOST_TEST(winners(fit.probabilities) == (std::vector<std::size_t>{0, 0, 1, 1}));
  }
}

BOOST_AUTO_TEST_CASE(an_id_and_a_constant_column_leave_the_digits_as_they_were) {
  std::istringstream lines(bytes_of("datasets/digits.csv"));
  std::string text;
  int row = 0;
  for (std::string line; std::getline(lines, line); ++row) {
    text += row == 0 ? "id,year," + line + '\n' : fmt::format("{},1998,{}\n", row, line);
  }
  const Dataset data = read_text(text);
  BOOST_TEST(distance(rows_of(data), rows_of(read_dataset("datasets/digits.csv"))) == 0);
  BOOST_TEST(mentions(data.notes, "left out 'id'"));
}

BOOST_AUTO_TEST_CASE(new_rows_are_matched_by_name) {
  const Dataset fitted = read_text("id,x,sex,y,label\n7,1,m,2,A\n8,3,f,4,B\n9,-9,m,6,\n3,7,f,8,\n",
                                   {.missing = {"-9"}});
  const Dataset rows = read_for(fitted, "Y;extra;SEX;x;label\n0,5;a;m;1;C\n2;b;other;-9;\n");
  BOOST_TEST(distance(rows_of(rows), {{1, 1, 0.5}, {-99, -99, 2}}) == 0);
  BOOST_TEST(labels_of(rows) == (Names{"C", "?"}));
  BOOST_TEST(mentions(rows.warnings, "'other', which the model has not seen"));
  BOOST_TEST(!rows.schema.id);
  BOOST_TEST(read_for(fitted, "x,y,sex,ID\n1,2,m,k9\n").ids == Names{"k9"});
  BOOST_TEST(read_for(fitted, "x,y,sex\n").problem.labels.rows() == 0);

  const auto fails = [&](const char* text, const char* words) {
    return fails_with([&] { read_for(fitted, text); }, words);
  };
  BOOST_TEST(fails("x,z\n1,2\n", "lacks 2 columns that the model needs: 'sex' and 'y'"));
  BOOST_TEST(fails("x,y,sex\n1,tall,m\n", "line 2, column 'y': 'tall'"));
  BOOST_TEST(fails("x,y,sex,x\n1,2,m,3\n", "several columns called 'x'"));
}

BOOST_AUTO_TEST_SUITE_END()
