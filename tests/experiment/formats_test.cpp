#include "experiment/folder.hpp"
#include "experiment/specification.hpp"
#include "trials.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(formats)

std::vector<std::string> names_in(std::string_view grid) {
  std::vector<std::string> names;
  for (const Contender& contender : contenders(grid)) names.push_back(contender.name);
  return names;
}

BOOST_AUTO_TEST_CASE(a_grid_is_every_combination) {
  using Names = std::vector<std::string>;
  BOOST_TEST(names_in("em:shrinkage=0 | 0.5,components=1|2") ==
             Names({"em:shrinkage=0,components=1", "em:shrinkage=0,components=2",
                    "em:shrinkage=0.5,components=1", "em:shrinkage=0.5,components=2"}));
  BOOST_TEST(names_in("pipeline:method=(em:components=1|2)|lda") ==
             Names({"pipeline:method=(em:components=1)", "pipeline:method=lda",
                    "pipeline:method=(em:components=2)"}));
  BOOST_TEST(fails_with<OptionError>([] { contenders("em:components=1|"); }, "components"));
  std::string huge = "em:a=1|2";
  for (int i = 0; i < 100; ++i) huge += ",a=1|2";
  BOOST_TEST(fails_with<OptionError>([&] { contenders(huge); }, "200 points"));
}

BOOST_AUTO_TEST_CASE(experiment_format_1_is_still_read) {
  const Experiment sample = read_experiment("tests/experiment/samples/experiment-1.json");
  BOOST_REQUIRE((sample.data.size() == 3 && sample.methods.size() == 4));
  BOOST_TEST(sample.title == "Every key");
  BOOST_TEST(sample.data[0].files.at(0) == "tests/experiment/samples/a.csv");
  const DataSource& full = sample.data[1];
  BOOST_TEST(full.files.at(1) == "/data/c.csv");
  BOOST_TEST(
      (full.reading.label == "kind" && full.reading.delimiter == ';' && !full.reading.header));
  BOOST_TEST((full.reading.format == Format::table && full.reading.unlabeled.at(0) == "-1"));
  BOOST_TEST(*full.reading.graph == "tests/experiment/samples/edges.csv");
  BOOST_TEST(full.budgets.splits.at(0) == "tests/experiment/samples/b.splits");
  BOOST_TEST((sample.data[2].generated->options.classes == 4 &&
              sample.data[2].budgets.labels.at(1) == 40));
  BOOST_TEST((sample.methods[2].name == "em:components=2" && sample.methods[3].name == "strict"));
  BOOST_TEST((sample.repeats == 3 && sample.test_fraction == 0.25 && sample.seed == 7));
  BOOST_TEST((sample.preparation.scale == Scale::standard && sample.preparation.calibrate));

  const std::string saved = experiment::experiment_text(sample, "tests");
  BOOST_TEST(holds(saved, "\"experiment/samples/a.csv\""));
  BOOST_TEST(experiment::experiment_text(experiment::parse_experiment(saved, "tests"), "tests") ==
             saved);
}

BOOST_AUTO_TEST_CASE(mistakes_in_an_experiment_are_named) {
  const auto refused = [](const std::string& members, const char* words) {
    const std::string data = holds(members, "\"data\"") ? "" : R"("data": "a.csv", )";
    const std::string methods = holds(members, "\"methods\"") ? "" : R"("methods": "em", )";
    return fails_with([&] { experiment::parse_experiment("{" + data + methods + members + "}"); },
                      words);
  };
  BOOST_TEST(refused(R"("semisup-experiment": 2, "new": 1)", "format 2"));
  BOOST_TEST(refused(R"("repeets": 2)", "did you mean \"repeats\""));
  BOOST_TEST(refused(R"("repeats": 2, "repeats": 3)", "given twice"));
  BOOST_TEST(refused(R"("repeats": 2,)", "comma after the last"));
  BOOST_TEST(refused(R"("repeats": -1)", "repeats must be a whole number"));
  BOOST_TEST(refused(R"("repeats": 1e9)", "from 1 to 10000"));
  BOOST_TEST(refused(R"("labels": [10, "20"])", "labels[1] must be a whole number"));
  BOOST_TEST(refused(R"("labels": 10, "labels-per-class": 2)", "only one of"));
  BOOST_TEST(refused(R"("labels": 0)", "0 labels"));
  BOOST_TEST(refused(R"("unlabeled-rows": 0)", "test-fraction"));
  BOOST_TEST(refused(R"("test-fraction": 30)", "below 1"));
  BOOST_TEST(refused(R"("scale": "standardize")", "did you mean 'standard'"));
  BOOST_TEST(refused(R"("methods": ["emm"])", "did you mean 'em'"));
  BOOST_TEST(refused(R"("measure": "roc")", "did you mean 'auc'"));
  BOOST_TEST(refused(R"("methods": {"outside": "x", "spec": "em"})", "either a"));
  BOOST_TEST(refused(R"("methods": {"command": "true"})", "unknown key"));
  BOOST_TEST(refused(R"("methods": [])", "number of methods"));
  BOOST_TEST(refused(R"("data": [{"name": "x"}])", "needs a \"file\""));
  BOOST_TEST(
      refused(R"("data": [{"file": "a", "lable": "y"}])", "in data[0]; did you mean \"label\""));
  BOOST_TEST(refused("\"title\": " + std::string(5000, '['), "levels deep"));
  BOOST_TEST(refused("\"title\": \"" + std::string(1 << 20, 'x') + "\"", "at most 1 MB"));
  BOOST_TEST(fails_with([] { experiment::parse_experiment("[]"); }, "an object"));
  BOOST_TEST(fails_with([] { read_experiment("absent.json"); }, "absent.json"));
}

BOOST_AUTO_TEST_CASE(a_saved_experiment_refuses_changed_data) {
  const TrialFolder folder;
  const std::string rows = "x,label\n0.1,a\n1.2,a\n2.1,a\n7.5,b\n8.3,b\n";
  run_experiment({.data = {{.files = {folder.put("rows.csv", rows + "9.1,b\n")}}},
                  .methods = contenders("em")},
                 folder / "out");
  const Experiment saved = read_experiment(folder / "out/experiment.json");
  BOOST_TEST(run_experiment(saved).scores.at(0).runs == 10U);
  folder.put("rows.csv", rows + "9.2,b\n");
  BOOST_TEST(fails_with([&] { run_experiment(saved); }, "rows: it is not the data"));
}

BOOST_AUTO_TEST_CASE(the_shipped_experiments_can_be_planned) {
  std::size_t count = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator("datasets")) {
    if (file.path().extension() != ".json") continue;
    BOOST_TEST(experiment::make_plan(read_experiment(file), {}).manifest.job_count() > 0U);
    ++count;
  }
  BOOST_TEST(count >= 2U);
}

struct KeptResults {
  TrialFolder folder;
  std::filesystem::path copy = folder / "copy";

  KeptResults() { std::filesystem::copy("tests/experiment/samples/results-1", copy); }

  boost::test_tools::predicate_result refused(const std::string& name, const std::string& from,
                                              const std::string& to, const char* words) const {
    const std::string text = folder.text("copy/" + name);
    folder.put("copy/" + name, std::string(text).replace(text.find(from), from.size(), to));
    auto result = fails_with([&] { report_experiment(copy); }, words);
    folder.put("copy/" + name, text);
    return result;
  }
};

BOOST_FIXTURE_TEST_CASE(results_format_1_is_still_read, KeptResults) {
  const std::string summary = folder.text("copy/summary.csv");
  remove(copy / "summary.csv");
  report_experiment(copy);
  BOOST_TEST(folder.text("copy/summary.csv") == summary);
  BOOST_TEST(holds(folder.text("copy/report.html"), "Decision regions"));
  BOOST_TEST(holds(folder.text("copy/report.html"), "are too sure"));
  const std::string manifest = folder.text("copy/results.json");
  BOOST_TEST(report_experiment(copy, {.reference = "em"}).pairs.at(0).method == "lda");
  BOOST_TEST(folder.text("copy/results.json") == manifest);
  BOOST_TEST(fails_with([&] { report_experiment(copy, {.measure = Measure::auc}); }, "format 1"));
  BOOST_TEST(fails_with([&] { run_experiment(read_experiment(copy), copy); }, "format 1"));
}

BOOST_AUTO_TEST_CASE(results_format_2_and_its_copy_of_the_data_are_still_read) {
  const TrialFolder folder;
  copy("tests/experiment/samples/results-2", folder / "copy",
       std::filesystem::copy_options::recursive);
  const std::string tables = folder.text("copy/summary.csv") + folder.text("copy/pairs.csv");
  report_experiment(folder / "copy");
  BOOST_TEST(folder.text("copy/summary.csv") + folder.text("copy/pairs.csv") == tables);
  // This checks the data's hash.
  BOOST_TEST(run_experiment(read_experiment(folder / "copy")).scores.at(0).runs == 2U);
}

BOOST_FIXTURE_TEST_CASE(damaged_results_are_refused, KeptResults) {
  BOOST_TEST(
      refused("results.json", "\"semisup-results\": 1", "\"semisup-results\": 3", "format 3"));
  BOOST_TEST(refused("results.json", "\"counterpart\": 1", "\"counterpart\": 9", "damaged"));
  BOOST_TEST(refused("results.json", "\"splits\": 3", "\"splits\": 999999", "the limit is"));
  BOOST_TEST(refused("runs.jsonl", "\"split\":1", "\"split\":7", "runs.jsonl: line 3"));
  BOOST_TEST(refused("runs.jsonl", "\"method\":\"em\"", "\"method\":\"me\"", "'me' is not part"));
  BOOST_TEST(refused("runs.jsonl", "\"confusion\":[[", "\"confusion\":[[1,", "confusions"));
}

BOOST_AUTO_TEST_SUITE_END()
