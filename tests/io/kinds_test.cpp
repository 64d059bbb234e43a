#include <fmt/format.h>

#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "io/reading.hpp"
#include "table/dates.hpp"

using namespace semisup;
using namespace semisup::testing;

namespace {

/// Each as "name kind first count".
Names spans_of(const Dataset& data) {
  constexpr std::array kinds{"number", "category", "gap", "text", "embedding"};
  Names spans;
  for (const auto& [name, kind, first, count, weight] : data.problem.columns) {
    spans.push_back(
        fmt::format("{} {} {} {}", name, kinds.at(static_cast<int>(kind)), first, count));
  }
  return spans;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(column_kinds)

BOOST_AUTO_TEST_CASE(learners_are_told_where_features_came_from) {
  const Dataset data = read_text(
      "x,c,t,v,w,label\n1,a,p q,\"[1, 2]\",2,A\n,b,q r,[3 4],0,B\n,c,r "
      "p,\"[5,6]\",1.5,\n4,a,p,\"[7, 8]\",1,\n",
      {.text = {"t"}, .weight = "W"});
  BOOST_TEST(spans_of(data) == (Names{"x number 0 1", "x gap 1 1", "c category 2 3", "t text 5 3",
                                      "v embedding 8 2"}));
  BOOST_TEST(distance(data.problem.weights, arma::vec{2, 0, 1.5, 1}) == 0);
}

BOOST_AUTO_TEST_CASE(a_list_beside_numbers_weighs_as_they_do_in_any_unit_and_row_order) {
  const arma::mat values = Random(0).normal(4, 600);
  const auto scale = [&](const arma::mat& rows) {
    std::string text = "x,y,v,label\n";
    rows.each_col([&](const arma::vec& row) {
      text += fmt::format("{},{},[{} {}],A\n", row[0], row[1], 5e3 + 50 * row[2], 50 * row[3]);
    });
    return read_text(text).schema.columns[2].scale;
  };
  BOOST_TEST(std::abs(50 * scale(values) - 1) < 0.1);
  BOOST_TEST(scale(arma::fliplr(values)) == scale(values));
}

BOOST_AUTO_TEST_CASE(a_weight_is_a_number_that_is_not_negative) {
  for (const char* weight : {"-1", "", "heavy", "1e20"}) {
    BOOST_TEST(refused(fmt::format("x,w,label\n1,1,A\n2,{},B\n", weight), "line 3, column 'w'",
                       {.weight = "w"}));
  }
  BOOST_CHECK_THROW(read_text("x,label\n1,2\n", {.weight = "label"}), OptionError);
}

BOOST_AUTO_TEST_CASE(blank_is_the_other_value_of_a_column_that_has_one) {
  for (const char* value : {"yes", "1"}) {
    const Dataset data =
        read_text(table_with("flag", [&](int row) { return row % 2 ? value : ""; }));
    BOOST_TEST(data.schema.columns[0].categories == (Names{"", value}));
    BOOST_TEST(distance(rows_of(data).col(0), arma::repmat(arma::vec{0, 1}, 50, 1)) == 0);
  }
}

BOOST_AUTO_TEST_CASE(classes_that_differ_only_in_their_gaps_are_told_apart) {
  std::string text = "x,y,z,label\n";
  for (int row = 0; row < 150; ++row) {
    const auto cell = [&](int j) {
      return row % 3 == j ? "" : fmt::to_string(std::sin(row * (j + 1.3)));
    };
    text += fmt::format("{},{},{},{}\n", cell(0), cell(1), cell(2),
                        row < 30 ? std::to_string(row % 3) : "");
  }
  const auto found =
      winners(Pipeline({.method = make_learner("lda")}).fit(read_text(text).problem).probabilities);
  for (std::size_t row = 0; row < found.size(); ++row) BOOST_TEST(found[row] == row % 3);
}

BOOST_AUTO_TEST_CASE(a_scale_of_numbers_and_words_is_categories) {
  const Dataset data = read_text(
      table_with("doors", [](int row) { return Names{"2", "3", "4", "5more"}[row % 4]; }));
  BOOST_TEST(data.schema.columns[0].categories == (Names{"2", "3", "4", "5more"}));
  BOOST_TEST(mentions(data.notes, "took 'doors' as categories"));
}

BOOST_AUTO_TEST_CASE(many_categories_cost_what_their_rows_do) {
  for (const int cities : {101, 12'000}) {
    std::string text = "city,label\n";
    for (int row = 0; row < 2 * cities; ++row) text += fmt::format("c{},{}\n", row / 2, row % 2);
    const Dataset data = read_text(text);
    BOOST_TEST(data.schema.dimensions == cities);
    if (cities == 101) continue;
    BOOST_TEST(data.problem.features.sparse().n_nonzero == 2 * cities);
    const Dataset rows =
        read_new_rows({Scratch().put("new.csv", "city\nc7\nother\n")}, data.schema);
    BOOST_TEST(rows.problem.features.sparse().n_nonzero == 1);
  }
}

BOOST_AUTO_TEST_CASE(a_column_that_the_file_is_sorted_by_is_kept) {
  const Dataset data =
      read_text(table_with("income", [](int row) { return std::to_string(900 + row * row); }));
  BOOST_TEST(columns_of(data) == (Names{"income", "x"}));
  BOOST_TEST(data.warnings.empty());
}

BOOST_AUTO_TEST_CASE(dates_are_days_since_1970) {
  // date -u -d 2024-02-29 +%s gives 1709164800.
  const double day = 1709164800.0 / 86400;
  for (const char* text : {"2024-02-29T18:00", "2024/2/29 6:00:00 PM", "29.2.24 18:00:00.0",
                           "2024-02-29 20:30+02:30", "2024-02-29 18:00:00Z"}) {
    BOOST_TEST(read_date(text, DateOrder::year_first).value_or(0) == day + 0.75, text);
  }
  for (const char* text :
       {"2023-02-29", "2024-13-01", "2024-01-01 25:00", "2024-01", "1/2/2024", "2024-01-01x"}) {
    BOOST_TEST(!read_date(text, DateOrder::year_first), text);
  }
  const ReadOptions asked{.numeric = {"d"}};
  const std::string open = "d,label\n1/3/2024,A\n2/3/2024,B\n";
  BOOST_TEST(
      refused(open, "line 2, column 'd': '1/3/2024' may put the day or the month first", asked));
  BOOST_TEST(rows_of(read_text(open + "2/29/2024,\n", asked))[0] == day - 57);
  const Dataset data = read_text(open + "29/2/2024,\n", asked);
  BOOST_TEST(distance(rows_of(data), arma::vec{day + 1, day + 2, day}) == 0);
  BOOST_TEST(rows_of(read_new_rows({Scratch().put("new.csv", open)}, data.schema))[0] == day + 1);
  BOOST_TEST(refused(open + "29/2/2024,\n2/29/2024,\n", "in one way", asked));
  BOOST_TEST(
      refused(open + "29/2/2024,\nsoon,\n", "line 5, column 'd': 'soon' is not a date", asked));
}

BOOST_AUTO_TEST_CASE(lists_must_be_of_one_length) {
  const Dataset alone = read_text("v,label\n[1 2],A\n,B\n[3 4e1],\n");
  BOOST_TEST(distance(rows_of(alone), {{1, 2}, {-99, -99}, {3, 40}}) == 0);
  BOOST_TEST(
      fails_with([&] { read_new_rows({Scratch().put("new.csv", "v\n[1]\n")}, alone.schema); },
                 "line 2, column 'v': '[1]' is not a list of 2 numbers"));
  BOOST_TEST(mentions(read_text("v,x,label\n[1 2],1,A\n[3],2,B\n").warnings,
                      "'v' (lists of different lengths"));
}

BOOST_AUTO_TEST_SUITE_END()
