#include <semisup/report.hpp>

#include "experiment/plane.hpp"
#include "report/latex.hpp"
#include "report/plot.hpp"
#include "report/row_map.hpp"
#include "report/score_tables.hpp"
#include "report/sentences.hpp"
#include "report/words.hpp"
#include "trials.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(reports)

/// One supervised method at 60%, and one more method for each list of gains over it.
experiment::Results results_with(const std::vector<std::vector<double>>& gains) {
  experiment::Results results{{.methods = {{.name = "base"}}}, {}};
  experiment::DataRecord data{
      .name = "toy", .rows = 100, .labeled = 100, .classes = {"a", "b"}, .methods = {0}};
  data.settings = {
      {.budget = "5 per class", .splits = gains[0].size(), .labels = 10, .unlabeled = 90}};
  for (std::size_t m = 1; m <= gains.size(); ++m) {
    results.manifest.methods.push_back({.name = fmt::format("m{}", m), .counterpart = 0});
    data.methods.push_back(m);
  }
  results.manifest.data = {data};
  for (const experiment::Job& job : results.manifest.jobs()) {
    const double gain = job.method == 0 ? 0 : gains[job.method - 1][job.split];
    results.runs.push_back({.job = job, .metrics = experiment::Metrics{.accuracy = 0.6 + gain}});
  }
  return results;
}

BOOST_AUTO_TEST_CASE(the_findings_say_what_the_numbers_do) {
  const auto results =
      results_with({{.1, .12, .11, .11}, {-.2, -.21, -.19, -.2}, {.05, -.05, .02, 0}});
  const std::vector<std::string> lines = report::findings(report::Analysis(results));
  BOOST_REQUIRE(lines.size() == 4U);
  BOOST_TEST(lines[0] ==
             "The unlabeled rows helped in 1 of 3 comparisons with a supervised counterpart and "
             "hurt in 1; 1 is too close to call.");
  BOOST_TEST(holds(
      lines[1],
      "m1 has the highest mean accuracy, 71.0%; the best supervised method, base, has 60.0%"));
  BOOST_TEST(holds(
      lines[2], "m1 on toy with 10 labels, 11.0 points above base (95% interval +9.7 to +12.3)"));
  BOOST_TEST(holds(lines[3], "20.0 points below base"));
}

BOOST_AUTO_TEST_CASE(an_accuracy_is_no_surer_than_its_scored_rows_allow) {
  auto results = results_with({std::vector<double>(30, 0.4)});
  const auto accuracy = [&](std::size_t method) {
    return report::Analysis(results).studies[0].cells[0][method].score.accuracy;
  };
  results.manifest.data[0].settings[0].effective_rows = 10;
  BOOST_TEST(std::abs(std::pow(accuracy(1).low, 10) - 0.025) < 1e-9);
  BOOST_TEST(accuracy(1).high == 1);
  // 6 of 10, as SciPy's binomtest gives it.
  BOOST_TEST(std::abs(accuracy(0).low - 0.262378) < 1e-6);
  BOOST_TEST(std::abs(accuracy(0).high - 0.878448) < 1e-6);
}

BOOST_AUTO_TEST_CASE(more_comparisons_need_more_evidence) {
  // Alone, these gains have p = 0.040.
  const std::vector<double> gains{0.07, -0.01, 0.09, 0.02, 0.05, 0.09, -0.01};
  const auto verdict = [](const experiment::Results& results) {
    return to_string(report::Analysis(results).studies[0].cells[0][1].score.gain->verdict);
  };
  BOOST_TEST(verdict(results_with({gains})) == "helped");
  BOOST_TEST(verdict(results_with({gains, std::vector<double>(7)})) == "cannot-tell");
  BOOST_TEST(verdict(results_with({{0.3}})) == "cannot-tell");
  experiment::Results alone = results_with({gains});
  alone.manifest.data[0].settings[0].unlabeled = 0;
  BOOST_TEST(verdict(alone) == "cannot-tell");
}

BOOST_AUTO_TEST_CASE(names_stay_text_in_every_form) {
  const TrialFolder folder;
  const std::string hostile = "=1+<script>\"|*\x1b[2J\xff\uFFFF";
  Dataset data{generate("two-moons", {.rows = 60}),
               {.classes = {hostile, "b"}, .columns = {{hostile}, {"y"}}}};
  const Comparison comparison = run_experiment({.title = hostile,
                                                .data = {{.name = hostile, .dataset = data}},
                                                .methods = {{make_learner("em"), hostile}},
                                                .repeats = 2},
                                               folder / "out");
  data.problem.labels = keep_per_class(data.problem.labels, 3);
  data.ids.assign(60, hostile);
  write_fit_report(folder / "fit.html", data, make_learner("em")->fit(data.problem),
                   {.title = hostile});
  for (const char* name :
       {"out/report.html", "out/figures/1-1-script-2j-regions.svg", "fit.html"}) {
    BOOST_TEST(holds(folder.text(name), "=1+&lt;script&gt;&quot;|* [2J"));
    BOOST_TEST(!holds(folder.text(name), "<script"));
    BOOST_TEST(!holds(folder.text(name), "\uFFFF"));
  }
  BOOST_TEST(holds(folder.text("out/summary.csv"), "\n\"'=1+<script>\"\"|*"));
  BOOST_TEST(!holds(folder.text("out/summary.csv"), ",\"=1"));
  BOOST_TEST(holds(folder.text("out/summary.md"), "=1+\\<script\\>\"\\|\\* \\[2J"));
  BOOST_TEST(!holds(comparison.table + comparison.findings.at(1), "\x1b"));
}

BOOST_AUTO_TEST_CASE(latex_takes_no_name_for_a_command) {
  BOOST_TEST(report::latex_text("50%_x \\input{a}") == R"(50\%\_x \textbackslash{}input\{a\})");
  BOOST_TEST(report::latex_text("[^^5c--é\n") ==
             R"({[}\textasciicircum{}\textasciicircum{}5c-{}-é )");
  BOOST_TEST(report::latex_text("猫") == R"(\ifdefined\Umathchar 猫\else{[U+732B]}\fi{})");
}

BOOST_AUTO_TEST_CASE(a_terminal_table_is_aligned_in_any_script) {
  const report::Table table{.header = {"name", "value"}, .rows = {{"猫猫猫", "−1.5"}, {"é", "10"}}};
  BOOST_TEST(report::table_text(table) == "name    value\n猫猫猫   −1.5\né          10\n");
  BOOST_TEST(report::whole(1234567) == "1,234,567");
  BOOST_TEST(report::points(-0.0001) == "0.0");
}

BOOST_AUTO_TEST_CASE(a_long_spec_keeps_its_values) {
  report::Drawing drawing({100, 20}, "");
  drawing.text({}, "em:covariance=shared,components=2", {.room = 100});
  BOOST_TEST(holds(drawing.svg().markup(), ">em:shared,2<title>em:covariance=shared,"));
}

BOOST_AUTO_TEST_CASE(an_axis_holds_its_values_and_has_distinct_ticks) {
  for (const std::vector<double>& values :
       std::vector<std::vector<double>>{{61.3, 98.7},
                                        {100, 100},
                                        {0, 0},
                                        {-1e-9, 3e-9},
                                        {-5e12, -4.9999e12},
                                        {-70431.52, -70431.5}}) {
    const report::Axis axis = report::linear_axis("", values);
    for (const double value : values) BOOST_TEST(std::abs(axis.share(value) - 0.5) <= 0.5);
    BOOST_REQUIRE((!axis.ticks.empty() && axis.ticks.size() <= 9));
    BOOST_TEST((std::ranges::adjacent_find(axis.ticks, {}, &report::Axis::Tick::label) ==
                axis.ticks.end()));
  }
}

BOOST_AUTO_TEST_CASE(the_outline_of_a_ring_is_two_circles) {
  arma::mat values(101, 101);
  for (std::size_t i = 0; i <= 100; ++i) {
    for (std::size_t j = 0; j <= 100; ++j)
      values(i, j) = 10 - std::abs(std::hypot(i - 45.0, j - 55.0) - 30);
  }
  const experiment::Region region = experiment::positive_region(values);
  BOOST_REQUIRE(region.size() == 2U);
  for (const auto& outline : region) {
    for (std::size_t i = 0; i < outline.size(); i += 2) {
      const double radius = std::hypot(outline[i] - 450.0, outline[i + 1] - 550.0);
      BOOST_TEST(std::abs(std::abs(radius - 300) - 100) < 1.5);
    }
  }
}

/// How often a row's nearest neighbor on the map is of its class.
double map_purity(const Problem& problem) {
  const report::RowMap map = report::map_rows(problem, {}, {});
  double same = 0;
  for (std::size_t i = 0; i < map.rows.n_elem; ++i) {
    arma::rowvec distances = arma::sum(arma::square(map.places.each_col() - map.places.col(i)));
    distances[i] = 9;
    same += problem.labels[map.rows[i]] == problem.labels[map.rows[distances.index_min()]] ? 1 : 0;
  }
  return same / map.rows.n_elem;
}

BOOST_AUTO_TEST_CASE(the_map_keeps_clusters_apart) {
  // Eight clusters along eight axes, which no projection on a plane separates well.
  std::vector<Label> labels(160);
  arma::mat points =
      generate("gaussians", {.rows = 160, .dimensions = 10}).features.dense().tail_rows(8);
  arma::sp_mat links(160, 160);
  for (std::size_t row = 0; row < 160; ++row) {
    labels[row] = row % 8;
    points(row % 8, row) += 8;
    for (const std::size_t step : {8, 24, 56}) links(row, (row + step) % 160) = 1;
  }
  BOOST_TEST(map_purity({points, labels}) > 0.97);
  BOOST_TEST(map_purity({{}, labels, Graph(links + links.t())}) > 0.9);
}

BOOST_AUTO_TEST_CASE(a_fit_report_shows_the_assessment_and_the_advice) {
  const TrialFolder folder;
  const Dataset data{generate("gaussians", {.rows = 90, .labels_per_class = 4, .dimensions = 3}),
                     {.classes = {"ant", "bee", "cat"}}};
  Fit fit = make_learner("em")->fit(data.problem);
  fit.summary.assessment = {
      Verdict::hurt,
      Estimate{0.8, 0.7, 0.9},
      Estimate{-0.05, -0.09, -0.01},
      {{"near", 0.75, 0.8, 0.3}, {.name = "slow", .skipped = "too many rows"}}};
  write_fit_report(folder / "fit.html", data, fit, {.suspects = {{{17, 0, 0.031, 2, 0.9}}}});
  const std::string page = folder.text("fit.html");
  for (const char* words :
       {"The unlabeled rows hurt:", "accuracy: 80%", "−5.0 points", "Map of the rows", "Confidence",
        "Rows in each class", "Rows to label next", ">75.0<", "slow was left out: too many rows",
        ">17</td><td>ant</td>", ">3.1<"}) {
    BOOST_TEST(holds(page, words), words);
  }
  BOOST_TEST(
      fails_with([&] { write_fit_report(folder / "x.html", data, {}); }, "not of this data"));
}

BOOST_AUTO_TEST_CASE(a_fit_report_copes_with_plain_data) {
  const TrialFolder folder;
  for (const Problem& problem :
       {Problem{arma::mat{{0, 1}}, {0, 1}},
        Problem{arma::mat(3, 4, arma::fill::ones), {0, unlabeled, 1, unlabeled}},
        Problem{arma::mat{{0, arma::datum::nan, 2}, {5, 5, 5}}, {0, unlabeled, 1}},
        Problem{arma::sp_mat(arma::mat(arma::eye(5, 3))), {0, unlabeled, 1}}}) {
    const auto learner = std::make_shared<Pipeline>();
    write_fit_report(folder / "fit.html", {problem}, learner->fit(problem), {.learner = learner});
    BOOST_TEST(holds(folder.text("fit.html"), "Map of the rows"));
    BOOST_TEST(!holds(folder.text("fit.html"), "nan"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
