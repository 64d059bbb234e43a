#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "trials.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(travel)

std::map<std::string, std::string> contents_of(const TrialFolder& folder, const std::string& name) {
  std::map<std::string, std::string> all;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / name)) {
    if (entry.is_regular_file()) all[entry.path()] = folder.text(entry.path());
  }
  return all;
}

BOOST_AUTO_TEST_CASE(more_of_anything_makes_only_the_new_fits) {
  const TrialFolder folder;
  const Experiment whole = small_experiment();
  Experiment part = whole;
  part.data = {whole.data[1]};
  part.methods = {whole.methods[0]};
  part.budgets.labels_per_class = {3};
  part.repeats = 4;
  run_experiment(part, folder / "grown");
  part.repeats = 6;
  BOOST_TEST(run_experiment(part, folder / "grown").resumed == 8U);
  // What the folder has need not be named again.
  part.methods = {whole.methods[1]};
  BOOST_TEST(run_experiment(part, folder / "grown").resumed == 12U);
  BOOST_TEST(run_experiment(whole, folder / "grown").resumed == 24U);
  part.budgets = whole.budgets;
  BOOST_TEST(run_experiment(part, folder / "grown").resumed == 96U);

  run_experiment(whole, folder / "whole");
  for (const std::string file :
       {"/summary.csv", "/pairs.csv", "/summary.tex", "/experiment.json"}) {
    BOOST_TEST(folder.text("grown" + file) == folder.text("whole" + file));
  }
  BOOST_TEST(contents_of(folder, "grown").size() == contents_of(folder, "whole").size());

  part.force = true;
  const Comparison cut = run_experiment(part, folder / "grown");
  BOOST_TEST((cut.resumed == 24U && cut.splits.size() == 24U));
}

struct Finished {
  TrialFolder home, away;
  Experiment trial{
      .methods = contenders("lda"), .budgets = {.labels_per_class = {2}}, .repeats = 2};

  Finished() {
    std::filesystem::copy("datasets/iris.csv", home / "flowers.csv");
    trial.data = {{.files = {home / "flowers.csv"}}};
  }

  /// Leaves nothing at home.
  void send() const {
    run_experiment(trial, home / "out");
    rename(home / "out", away / "out");
    rename(home / "flowers.csv", home / "other.csv");
  }

  RerunCheck rerun(const std::vector<std::filesystem::path>& data = {}) const {
    return *run_experiment(read_experiment(away / "out", data)).rerun;
  }
};

BOOST_FIXTURE_TEST_CASE(a_moved_folder_names_the_data_that_it_needs, Finished) {
  trial.budgets = {.splits = {home.put("mine", "0 1 50 51 100 101\n2 3 52 53 102 103")}};
  send();
  remove(home / "mine");
  for (const auto& [name, text] : contents_of(away, "out")) BOOST_TEST(!holds(text, "5.1,3.5"));
  const std::string hash = read_experiment(away / "out").data[0].hash;
  BOOST_TEST(fails_with([&] { rerun(); }, "(hash " + hash + ") needs the file flowers.csv"));
  BOOST_TEST(fails_with([&] { rerun({"datasets/wine.csv"}); }, "not " + hash));
  BOOST_TEST(rerun({home / "other.csv"}).matches);
  create_directory(away / "deep");
  copy(home / "other.csv", away / "deep/flowers.csv");
  BOOST_TEST(rerun({away / "deep"}).matches);
}

BOOST_FIXTURE_TEST_CASE(a_rerun_tells_whether_the_numbers_match, Finished) {
  trial.copy_data = true;
  send();
  BOOST_TEST(rerun().matches);
  const std::string summary = away.text("out/summary.csv");
  away.put("out/summary.csv", boost::replace_first_copy(summary, ",2,0,0.", ",2,0,0.9"));
  BOOST_TEST((!rerun().matches && holds(rerun().text, "summary.csv is not what")));

  away.put("out/runs.jsonl", boost::replace_first_copy(away.text("out/runs.jsonl"),
                                                       "\"accuracy\":0.", "\"accuracy\":0.1"));
  report_experiment(away / "out");
  BOOST_TEST(
      (!rerun().matches && holds(rerun().text, "differ from the original's in 1 of 2 fits")));

  Experiment reseeded = read_experiment(away / "out");
  reseeded.seed = 1;
  BOOST_TEST(holds(run_experiment(reseeded).rerun->text,
                   "Not checked: the original has results with the seed 0"));
}

BOOST_FIXTURE_TEST_CASE(data_from_memory_travels_to_the_bit, Finished) {
  std::string table = "message,city,x,w,patient,label\n";
  for (int row = 0; row < 60; ++row) {
    table +=
        fmt::format("w{} v{},c{},{},{},p{},{}\n", row % 5, row % 7, row % 4,
                    row % 9 == 0 ? "" : std::to_string(row % 11), 1 + row % 3, row / 2, row % 2);
  }
  const DataSource file{.files = {home.put("table.csv", table)},
                        .reading = {.text = {"message"}, .weight = "w", .group = "patient"}};
  trial.data = {{.dataset = file.load()}};
  trial.methods = contenders("logistic");
  trial.test_fraction = 0.4;
  run_experiment(trial, away / "out");
  BOOST_TEST(fails_with([&] { rerun(); }, "was in memory"));
  trial.copy_data = true;
  run_experiment(trial, away / "out");
  BOOST_TEST(rerun().matches);

  const std::string copy = read_experiment(away / "out").data[0].files.at(0);
  away.put(copy, away.text(copy) + "?");
  BOOST_TEST(fails_with([&] { rerun(); }, "damaged"));
}

BOOST_FIXTURE_TEST_CASE(scores_of_other_programs_are_taken_over, Finished) {
  trial.copy_data = true;
  trial.methods.push_back(watched("spreading", [](auto&&...) {}));
  send();
  const Comparison again = run_experiment(read_experiment(away / "out"), away / "again");
  BOOST_TEST(
      (again.rerun->matches && holds(again.rerun->text, "watched came from another program")));
  BOOST_TEST(away.text("again/summary.csv") == away.text("out/summary.csv"));

  Experiment more = read_experiment(away / "out");
  more.repeats = 3;
  BOOST_TEST(holds(run_experiment(more, away / "out").findings[0], "Those of watched must come"));
}

struct Adding : Finished {
  /// For every row: its true class, but always setosa for the rows from 140 on.
  std::string lines = "split,row,predicted,p_setosa,p_versicolor,p_virginica\n";

  Adding() {
    trial.budgets = {.splits = {home.put("mine", "0 1 50 51 100 101\n2 3 52 53 102 103")}};
    run_experiment(trial, home / "out");
    const std::array answers{"setosa,.5,.25,.25", "versicolor,.25,.5,.25", "virginica,.25,.25,.5"};
    for (int i = 0; i < 300; ++i) {
      lines +=
          fmt::format("{},{},{}\n", i / 150, i % 150, answers[i % 150 < 140 ? i % 150 / 50 : 0]);
    }
  }

  Comparison add(const std::string& text, const char* name = "theirs", bool force = false) const {
    return report_experiment(home / "out",
                             {.add = {{name, home.put("answers.csv", text)}}, .force = force});
  }

  std::string changed(const char* from, const char* to) const {
    return boost::replace_first_copy(lines, from, to);
  }
};

BOOST_FIXTURE_TEST_CASE(predictions_become_one_more_method, Adding) {
  const Score score = add(lines).scores.at(1);
  BOOST_TEST((score.method == "theirs" && score.runs == 2));
  BOOST_TEST(std::abs(score.accuracy.value - 134.0 / 144) < 1e-12);
  BOOST_TEST(std::abs(score.log_loss.value - std::log(2) * 154 / 144) < 1e-12);
  const std::string summary = home.text("out/summary.csv");
  add(boost::replace_all_copy(
      boost::replace_all_copy(boost::replace_all_copy(lines, ",", ";"), ".", "0,"), "setosa",
      "Setosa"));
  add(changed("p_setosa", "P Setosa"));
  BOOST_TEST(home.text("out/summary.csv") == summary);

  const std::string abstaining = changed("0,7,setosa,.5,.25,.25", "0,7,NA,,,");
  BOOST_TEST(fails_with([&] { add(abstaining); }, "has other scores for 'theirs'"));
  BOOST_TEST(std::abs(add(abstaining, "theirs", true).scores[1].accuracy.value - 133.5 / 144) <
             1e-12);

  trial.methods = contenders("knn");
  trial.reference = "theirs";
  const Comparison more = run_experiment(trial, home / "out");
  BOOST_TEST((more.resumed == 4 && more.pairs.size() == 2));
  BOOST_TEST(report_experiment(home / "out", {.reference = "knn"}).pairs[0].gain.reference ==
             "knn");
  BOOST_TEST(read_experiment(home / "out").reference == "knn");
}

BOOST_FIXTURE_TEST_CASE(bad_predictions_leave_the_folder_as_it_was, Adding) {
  const auto before = contents_of(home, "out");
  const auto refused = [&](const std::string& text, const char* words) {
    return fails_with([&] { add(text); }, words);
  };
  BOOST_TEST(refused(changed("1,9,setosa,.5,.25,.25\n", ""),
                     "missing 1 of the 144 scored rows of split 1"));
  BOOST_TEST(refused(changed("0,9,setosa", "0,9,rose"),
                     "line 11, column 'predicted': 'rose' is no class"));
  BOOST_TEST(refused(changed("0,9,", "0,8,"), "given twice"));
  BOOST_TEST(refused(changed("0,9,", "2,9,"), "splits, which count from 0 to 1"));
  BOOST_TEST(refused(changed("0,9,", "0,150,"), "rows, which count from 0 to 149"));
  BOOST_TEST(refused(changed("0,9,setosa,.5", "0,9,setosa,.9"), "sum to 1.4"));
  BOOST_TEST(refused(changed("0,9,setosa,.5", "0,9,setosa,"), "no probability"));
  BOOST_TEST(refused(changed("0,9,setosa,.5,.25,.25", "0,9,setosa,,,"), "only 143 of"));
  BOOST_TEST(refused(changed("p_setosa", "p_rose"), "'p_rose' is of no class"));
  BOOST_TEST(refused(changed("p_setosa", "other"), "no column 'p_setosa'"));
  BOOST_TEST(refused(changed("p_setosa", "budget"), "is not in this experiment"));
  BOOST_TEST(refused(changed("predicted", "class"), "no column 'predicted'"));
  BOOST_TEST(fails_with<OptionError>([&] { add(lines, "lda"); }, "two methods are called"));
  BOOST_TEST((contents_of(home, "out") == before));
}

BOOST_AUTO_TEST_SUITE_END()
