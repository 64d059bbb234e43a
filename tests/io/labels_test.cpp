#include <fmt/format.h>

#include <semisup/frame.hpp>

#include "formats/csv_cell.hpp"
#include "io/reading.hpp"

using namespace semisup;
using namespace semisup::testing;

namespace {

/// Each label on so many rows.
using Tally = std::vector<std::pair<std::string, int>>;

std::string table_of_labels(const Tally& tally) {
  std::string text = "x,label\n";
  for (const auto& [label, count] : tally) {
    for (int i = 0; i < count; ++i) text += fmt::format("{}.5,{}\n", text.size(), csv_cell(label));
  }
  return text;
}

Names classes_in_file(const Tally& tally, const ReadOptions& options = {}) {
  return read_text(table_of_labels(tally), options).schema.classes;
}

Names classes_in_memory(const Tally& tally, const ReadOptions& options = {}) {
  Names spellings;
  std::vector<arma::uword> counts;
  for (const auto& [label, count] : tally) {
    spellings.push_back(label);
    counts.push_back(count);
  }
  return find_classes(spellings, counts, options).names;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(written_labels)

BOOST_AUTO_TEST_CASE(classes_keep_their_spelling_and_sort_by_value) {
  const Dataset data =
      read_text("x,label\n.1,10\n.2,1.0\n.3,1\n.4,+1\n.5,2.0\n.6,01\n.7,企鹅\n.8,-1\n.9,0\n1,NA\n");
  BOOST_TEST(data.schema.classes == (Names{"-1", "0", "01", "1", "2.0", "10", "企鹅"}));
  BOOST_TEST(labels_of(data) == (Names{"10", "1", "1", "1", "2.0", "01", "企鹅", "-1", "0", "?"}));
  BOOST_TEST(data.warnings.empty());
}

BOOST_AUTO_TEST_CASE(case_and_spacing_do_not_matter_but_in_short_codes) {
  for (const char* twin : {"ωμέγα a", "Ωμέγα A.", "Ωμέγα_A", "Ωμέγα \uFF21", "Ωμε\u0301γα A"}) {
    BOOST_TEST(classes_in_file({{twin, 1}, {"Ωμέγα A", 2}}) == Names{"Ωμέγα A"});
  }
  BOOST_TEST(classes_in_memory({{"Adelie", 3}, {"adelie", 2}, {"gentoo", 3}, {"Gentoo", 2}}) ==
             (Names{"Adelie", "gentoo"}));
  BOOST_TEST(classes_in_file({{"A", 3}, {"a", 2}, {"B", 3}}) == (Names{"A", "B", "a"}));
  BOOST_TEST(classes_in_file({{"Y", 3}, {"y", 2}, {"N", 3}}) == (Names{"N", "Y"}));
  BOOST_TEST(classes_in_file({{"v1_11", 1}, {"v11_1", 1}}).size() == 2);
  BOOST_TEST(classes_in_file({{"Polish", 3}, {"polish", 2}}, {.literal = {"polish"}}).size() == 2);
}

BOOST_AUTO_TEST_CASE(a_marker_means_no_label) {
  for (const std::string marker :
       {"unlabeled", "Not_labelled", "Unassigned", "None", "-1", "-1.0"}) {
    BOOST_TEST_CONTEXT(marker) {
      const Tally tally{{marker, 40}, {"0", 2}, {"1", 2}, {"2", 2}};
      const Dataset data = read_text(table_of_labels(tally));
      BOOST_TEST(data.schema.classes == (Names{"0", "1", "2"}));
      BOOST_TEST(data.problem.labels.labeled_rows().n_elem == 6);
      BOOST_TEST(data.warnings.empty());
      BOOST_TEST(classes_in_memory(tally) == data.schema.classes);
      BOOST_TEST(classes_in_file(tally, {.literal = {marker}}).size() == 4);
    }
  }
}

BOOST_AUTO_TEST_CASE(real_classes_that_resemble_markers_are_kept) {
  for (const Tally& tally : std::vector<Tally>{{{"-1", 90}, {"1", 10}},
                                               {{"-1", 10}, {"0", 10}, {"1", 10}},
                                               {{"-2", 5}, {"-1", 50}, {"0", 5}, {"1", 5}},
                                               {{"none", 15}, {"soft", 5}, {"hard", 4}},
                                               {{"-", 50}, {"+", 5}}}) {
    BOOST_TEST(classes_in_file(tally).size() == tally.size());
  }
  BOOST_TEST(classes_in_file({{"", 50}, {"unknown", 3}, {"-1", 3}, {"bird", 3}}).size() == 3);
  const std::string later = table_of_labels({{"later", 40}, {"A", 2}, {"B", 2}});
  BOOST_TEST(mentions(read_text(later).warnings, "`unlabeled=later`"));
  BOOST_TEST(read_text(later, {.unlabeled = {"later"}}).warnings.empty());
  BOOST_TEST(
      mentions(read_text(later, {.unlabeled = {"typo"}}).warnings, "no row has the label 'typo'"));
}

BOOST_AUTO_TEST_CASE(what_could_be_a_class_or_none_is_refused_with_both_ways_out) {
  const auto check = [](const auto& classes, const Tally& tally, const std::string& open) {
    BOOST_TEST(fails_with([&] { classes(tally, {}); }, "`literal=" + open));
    BOOST_TEST(fails_with([&] { classes(tally, {}); }, "`unlabeled=" + open));
    BOOST_TEST(classes(tally, {.literal = {open}}).size() == 3);
    BOOST_TEST(classes(tally, {.unlabeled = {open}}).size() == 2);
  };
  const Tally regions{{"", 80}, {"NA", 5}, {"EMEA", 5}, {"APAC", 5}};
  check(classes_in_file, regions, "NA");
  check(classes_in_memory, regions, "NA");
  check(classes_in_memory, {{"-1", 30}, {"0", 30}, {"1", 30}}, "-1");
  check(classes_in_file, {{"-1", 60}, {"0", 20}, {"1", 20}}, "-1");
  BOOST_TEST(classes_in_file({{"NA", 80}, {"", 1}, {"EMEA", 5}, {"APAC", 5}}).size() == 2);
  BOOST_TEST(classes_in_file({{"", 80}, {"NA", 5}, {"0", 5}, {"1", 5}}).size() == 2);

  // A file without the column spells no blank.
  const Scratch scratch;
  const auto from_r = scratch.put("a.csv", table_of_labels({{"NA", 5}, {"EMEA", 5}}));
  BOOST_TEST(read_datasets({from_r, scratch.put("b.csv", "x\n1\n")}).schema.classes ==
             Names{"EMEA"});
}

BOOST_AUTO_TEST_CASE(a_row_gets_one_class) {
  for (const std::string both :
       {"billing;account", "account | refund | billing", "Billing, account", "['billing', 'other']",
        R"({"choices": ["a", "b"]})"}) {
    const Tally tally{{"billing", 3}, {"account", 3}, {both, 1}};
    BOOST_TEST(refused(table_of_labels(tally), "names several classes"), both);
    BOOST_TEST(fails_with([&] { classes_in_memory(tally); }, "`literal="), both);
    BOOST_TEST(classes_in_file(tally, {.literal = {both}}).size() == 3);
  }
  for (const char* one : {"billing;late", "billing, or worse", "(0, 10]"}) {
    BOOST_TEST(classes_in_file({{"billing", 3}, {"account", 3}, {one, 1}}).size() == 3);
  }
  Tally measured;
  for (int i = 0; i < 20; ++i) measured.emplace_back(fmt::format("{}.25", i), 1);
  BOOST_TEST(refused(table_of_labels(measured), "look like measurements"));
  for (auto& [label, count] : measured) count = 2;
  BOOST_TEST(classes_in_file(measured).size() == 20);
}

BOOST_AUTO_TEST_CASE(new_rows_bring_their_labels_and_none_is_refused) {
  const Dataset fitted = read_text("x,kind\n1,cat\n2,dog\n4,\n", {.label = "kind"});
  const Dataset rows =
      read_for(fitted, "x,Kind\n1,Dog\n2,ant\n3,NA\n4,\n5,cat;dog\n6,unlabeled\n7,-1\n8,ant\n");
  BOOST_TEST(rows.schema.classes == (Names{"cat", "dog", "ant", "cat;dog"}));
  BOOST_TEST(labels_of(rows) == (Names{"dog", "ant", "?", "?", "cat;dog", "?", "?", "ant"}));
  BOOST_TEST(labels_of(read_for(fitted, "x\n1\n")) == Names{"?"});
  const Schema sparse = read_text("1 1:1\n-1 1:2\n", {}, "a.svm").schema;
  BOOST_TEST(labels_of(read_new_rows({Scratch().put("b.svm", "-1 1:3\n+1 1:4\n")}, sparse)) ==
             (Names{"-1", "1"}));
}

BOOST_AUTO_TEST_SUITE_END()
