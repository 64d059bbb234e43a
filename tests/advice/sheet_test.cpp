#include <semisup/sheet.hpp>

#include "io/reading.hpp"

namespace semisup::testing {
namespace {

constexpr const char* orders =
    "id,mass,why,label\n007,1.50,=1+1,\n008,2,\"a, b\",\n009,3,=1+1,x\n010,4,\"a, b\",\n";

}  // namespace

/// A sheet of rows 1 and 0, with row 3 as its audit.
struct Sheet : Scratch {
  Dataset data = read_dataset(put("data.csv", orders), {.keep_cells = true});
  /// Each row's check.
  Names checks = Names(4);

  Sheet() {
    write_sheet(path("sheet.csv"), data, {}, {{1, 1, 2}, {0, 1, 1}}, {3});
    const Dataset sheet = read_dataset(path("sheet.csv"), {.keep_cells = true});
    for (const Names& line : sheet.cells) checks.at(std::stoul(line[0])) = line.at(4);
  }

  Dataset read_back(const Names& sheets, std::string_view table = orders) const {
    ReadOptions options;
    for (const std::string& sheet : sheets) {
      options.label_files.push_back(put(fmt::format("{}.csv", options.label_files.size()), sheet));
    }
    return read_dataset(put("data.csv", table), options);
  }

  std::string filled(std::size_t row, std::string_view label) const {
    return fmt::format("row,check,why,label\n{},{},,{}\n", row, checks[row], label);
  }
};

BOOST_FIXTURE_TEST_SUITE(sheets, Sheet)

BOOST_AUTO_TEST_CASE(a_sheet_shows_the_cells_as_text_and_no_guess_for_the_audit) {
  data.schema.classes = {"x", "@y"};
  const Fit fit{.probabilities = {{0.75, 0.1, 1, 1}, {0.25, 0.9, 0, 0}}};
  write_sheet(path("sheet.csv"), data, fit, {{1, 0.1, 2}, {0, 0.25, 1}}, {3});
  BOOST_TEST(text("sheet.csv") ==
             fmt::format("\xEF\xBB\xBFrow,id,mass,input_why,check,guess,why,label\n"
                         "1,008,2,\"a, b\",{},'@y,\"90% sure now, and stands for 2 rows\",\n"
                         "0,007,1.50,'=1+1,{},x,\"75% sure now, and stands for 1 row\",\n"
                         "3,010,4,\"a, b\",{},,audit,\n",
                         checks[1], checks[0], checks[3]));
}

BOOST_AUTO_TEST_CASE(it_is_read_back_as_a_spreadsheet_saves_it) {
  const Dataset back =
      read_back({fmt::format("\xEF\xBB\xBFLabel;row;id;mass;input_why;check;guess;why\r\n"
                             "new;3;10;4;a, b;{};;audit\r\n;;;;;;;\r\n"
                             ";1;8;2;a, b;{};;typical\r\n"
                             "'@y;0;7;1,5;=1+1;{};;typical\r\n;2;;;;;;\r\n",
                             checks[3], checks[1], checks[0])});
  BOOST_TEST(labels_of(back) == (Names{"@y", "?", "x", "new"}));
  BOOST_TEST(arma::all(back.problem.audited == arma::uvec{0, 0, 0, 1}));
  BOOST_TEST(arma::all(back.problem.suggested == arma::uvec{1, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_sheet_that_version_0_2_wrote_is_still_read) {
  const Dataset back =
      read_dataset("tests/io/samples/birds.csv", {.label_files = {"tests/io/samples/sheet-1.csv"}});
  BOOST_TEST(labels_of(back)[3] == "Gentoo");
  BOOST_TEST(labels_of(back)[9] == "Adélie");
  BOOST_TEST(arma::all(arma::find(back.problem.audited) == arma::uvec{9}));
}

BOOST_AUTO_TEST_CASE(two_labels_for_a_row_name_both_places) {
  BOOST_TEST(labels_of(read_back({filled(0, "a"), filled(0, "a"), filled(0, "")}))[0] == "a");
  const auto conflict = [&] { read_back({filled(0, "a"), filled(0, "b")}); };
  BOOST_TEST(fails_with(conflict, "0.csv, line 2"));
  BOOST_TEST(fails_with(conflict, "1.csv, line 2"));
  BOOST_TEST(fails_with([&] { read_back({filled(2, "b")}); }, "data.csv, line 4"));
}

BOOST_AUTO_TEST_CASE(a_sheet_of_other_data_is_refused_but_not_one_of_the_same_saved_again) {
  const Names sheet{filled(0, "a")};
  BOOST_TEST(labels_of(read_back(sheet, "why,mass,id\n=1+1,1.5,7\nc,5,11\n=1+1,6,12\n"))[0] == "a");
  BOOST_TEST(
      fails_with([&] { read_back(sheet, "why,mass,id\n=1+1,1.6,7\nc,5,11\n"); }, "other data"));
  BOOST_TEST(fails_with([&] { read_back({filled(3, "a")}, "mass\n1\n2\n"); }, "other data"));
}

BOOST_AUTO_TEST_CASE(after_the_data_was_sorted_a_line_is_found_by_its_id) {
  const char* const sorted =
      "id,mass,why\n010,4,\"a, b\"\n009,3,=1+1\n008,2,\"a, b\"\n007,1.5,=1+1\n";
  const Names found{"?", "?", "?", "a"};
  // A spreadsheet has taken the zeros off the id.
  for (const std::string& check : {checks[0], std::string()})
    BOOST_TEST(labels_of(read_back({fmt::format("row,id,check,why,label\n0,7,{},,a\n", check)},
                                   sorted)) == found);
  BOOST_TEST(
      fails_with([&] { read_back({"row,id,check,why,label\n0,8," + checks[0] + ",,a\n"}, sorted); },
                 "other data"));

  // Ids that repeat, that are named like a column of the sheet, and that it cuts short.
  const Names lines{"123456789012345,1\n", "123456789012345,2\n", "123456789012346,4\n"};
  ReadOptions options{.id = "row", .keep_cells = true, .labels_optional = true};
  const Dataset first =
      read_dataset(put("a.csv", "row,x\n" + lines[0] + lines[1] + lines[2]), options);
  write_sheet(path("sheet.csv"), first, {}, {{1, 1, 1}});
  std::string sheet = text("sheet.csv");
  sheet.insert(sheet.size() - 1, "a").replace(sheet.find("123456789012345"), 15, "1.23457E+14");
  options.label_files = {put("filled.csv", sheet)};
  BOOST_TEST(labels_of(read_text("row,x\n" + lines[2] + lines[0] + lines[1], options)) ==
             (Names{"?", "?", "a"}));
}

BOOST_AUTO_TEST_CASE(a_class_that_a_spreadsheet_retyped_stays_one) {
  const auto table = [](std::string_view first, std::string_view second) {
    return fmt::format("mass,label\n1,{}\n2,{}\n4,\n7,\n", first, second);
  };
  const Names sheet{"row,guess,why,label\n2,,,1\n3,,,1.1\n"};
  BOOST_TEST(labels_of(read_back(sheet, table("01", "1.10"))) ==
             (Names{"01", "1.10", "01", "1.10"}));
  BOOST_TEST(labels_of(read_back(sheet, table("01", "1"))) == (Names{"01", "1", "1", "1.1"}));
  BOOST_TEST(labels_of(read_back({sheet[0], "row,guess,why,label\n0,,,01\n"}, table("", "")))[2] ==
             "01");
  BOOST_TEST(fails_with([&] { read_back(sheet, table("01", "001")); }, "any of '001' and '01'"));

  data.schema.classes = {"1.1", "1.10"};
  BOOST_TEST(fails_with([&] { write_sheet(path("new.csv"), data, {}, {}); }, "one class of"));
  write_sheet(path("new.xlsx"), data, {}, {});
}

BOOST_AUTO_TEST_CASE(a_file_that_may_hold_labels_is_kept) {
  std::string in_utf16 = "\xFF\xFE";
  for (const char letter : filled(0, "a")) in_utf16 += {letter, '\0'};
  for (const std::string& held :
       {filled(0, "a"), filled(0, "caf\xE9"), in_utf16, std::string("row,kind\n0,a\n")}) {
    BOOST_TEST(
        fails_with([&] { write_sheet(put("kept.csv", held), data, {}, {}); }, "not overwritten"));
    BOOST_TEST(text("kept.csv") == held);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
