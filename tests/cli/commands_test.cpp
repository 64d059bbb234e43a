#include <nlohmann/json.hpp>
#include <semisup/pipeline.hpp>

#include "cli/shell.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_FIXTURE_TEST_SUITE(commands, Shell)

BOOST_AUTO_TEST_CASE(the_sample_is_labeled_well_with_the_defaults) {
  const Outcome done = run("semisup label datasets/penguins-few-labels.csv --summary fit.json");
  BOOST_TEST(done.ended(0, "Read 342 rows and 4 features."));
  BOOST_TEST(
      done.out.starts_with("row,predicted,confidence,status,p_Adelie,p_Chinstrap,p_Gentoo\n"));
  const Names predicted = column(".out", 1);
  const Names truth = column("datasets/penguins.csv", 4);
  BOOST_REQUIRE(predicted.size() == truth.size());
  std::size_t right = 0;
  for (std::size_t row = 0; row < truth.size(); ++row) right += predicted[row] == truth[row];
  BOOST_TEST(right > 0.85 * truth.size());
  BOOST_TEST(std::ranges::count(column(".out", 3), "given") == 9);

  const auto summary = nlohmann::json::parse(text("fit.json"));
  for (const char* key :
       {"method", "converged", "iterations", "objective", "warnings", "seconds"}) {
    BOOST_TEST(summary.contains(key), key);
  }
}

BOOST_AUTO_TEST_CASE(label_predict_and_the_library_agree) {
  BOOST_TEST(run("gzip <datasets/penguins-few-labels.csv | "
                 "semisup label - --method em --save model --out a.csv --quiet && "
                 "semisup predict model datasets/penguins.csv --out b.csv --quiet --threads 1")
                 .ended(0));
  BOOST_TEST(text(".err").empty());
  const Dataset data = read_dataset("datasets/penguins-few-labels.csv");
  const Fit fit = Pipeline({.method = make_learner("em"), .calibrate = true}).fit(data.problem);
  BOOST_TEST(distance(read_numbers(path("a.csv"), 4, 3), fit.probabilities) < 1e-11);
  BOOST_TEST(distance(read_numbers(path("b.csv"), 4, 3), fit.probabilities) < 1e-9);
}

BOOST_AUTO_TEST_CASE(a_fit_needs_no_predictions) {
  put("x.npy", npy_file("|u1", "(6, 1)", "abcxyz"));
  put("y.txt", "A\nA\n?\n?\nB\nB\n");
  for (const std::string method : {"em", "logistic"}) {
    const Outcome done = run(fmt::format(
        "semisup label x.npy --label-file y.txt --method {0} --no-predictions --save {0}.model "
        "--summary -",
        method));
    BOOST_TEST(done.ended(0));
    BOOST_TEST(nlohmann::json::accept(done.out));
    BOOST_TEST(run(fmt::format("semisup predict {}.model x.npy", method)).ended(0));
    BOOST_TEST(column(".out", 1) == (Names{"A", "A", "A", "B", "B", "B"}));
  }
}

BOOST_AUTO_TEST_CASE(a_distant_new_row_is_unfamiliar) {
  put("fit.csv", "x,label\n0,A\n.1,?\n1,B\n1.1,?\n");
  put("new.csv", "note,x\nfar,100\nnear,0.05\nbetween,0.54\n");
  const Outcome done =
      run("semisup label fit.csv --method logistic --no-calibrate --save model --out a.csv && "
          "semisup predict model new.csv --append --min-confidence 0.55");
  BOOST_TEST(done.ended(0, "1 row is unlike"));
  BOOST_TEST(column(".out", 0) == (Names{"far", "near", "between"}));
  BOOST_TEST(column(".out", 2) == (Names{"B", "A", ""}));
  BOOST_TEST(column(".out", 4) == (Names{"unfamiliar", "inferred", "unsure"}));
}

BOOST_AUTO_TEST_CASE(a_run_fits_a_screen_and_the_tables_are_for_those_who_ask) {
  const Outcome brief = run("semisup label datasets/penguins-few-labels.csv --out a.csv");
  BOOST_TEST(std::ranges::count(brief.err, '\n') <= 10, brief.err);
  for (const char* words : {"Read 342", "Labeled 333", "Estimated accuracy", "Next: --suggest"}) {
    BOOST_TEST(brief.ended(0, words));
  }
  BOOST_TEST(!brief.ended(0, "Brier"));
  BOOST_TEST(run("semisup label datasets/penguins-few-labels.csv --out a.csv --verbose")
                 .ended(0, "Brier"));
}

BOOST_AUTO_TEST_CASE(a_model_tells_its_estimates_and_is_scored_on_labels) {
  const Outcome fit =
      run("semisup label datasets/penguins-few-labels.csv --save model --out a.csv");
  const std::size_t at = fit.err.find("Estimated accuracy");
  const std::string info = run("semisup info model").out;
  BOOST_TEST(mentions({info}, fit.err.substr(at, fit.err.find('\n', at) - at)), info);
  BOOST_TEST(mentions({info}, "fitted on 342 rows, 9 of them labeled"), info);

  const Outcome scored = run("semisup predict model datasets/penguins.csv");
  const Names predicted = column(".out", 1);
  const Names truth = column("datasets/penguins.csv", 4);
  std::size_t right = 0;
  for (std::size_t row = 0; row < truth.size(); ++row) right += predicted.at(row) == truth[row];
  BOOST_TEST(scored.ended(0, fmt::format("Right on {} of the 342 labels", right)));
}

BOOST_AUTO_TEST_CASE(a_row_with_nothing_to_go_by_gets_no_class) {
  put("new.csv", "message\nzzqx vvkj wwpf\nI was charged twice on my invoice\n");
  BOOST_TEST(
      run("printf 'message,label\\n' >fit.csv; for i in 1 2 3 4; do "
          "printf 'I was charged twice on my invoice %s,pay\\nthe app will not start at all "
          "%s,bug\\n' $i $i; "
          "done >>fit.csv; semisup label fit.csv --text message --method logistic --save model "
          "--out a.csv && semisup predict model new.csv")
          .ended(0, "Left 1 row without a class"));
  BOOST_TEST(column(".out", 1) == (Names{"", "pay"}));
  BOOST_TEST(column(".out", 3) == (Names{"blank", "inferred"}));

  put("gap.csv", "x,y,label\n0,0,A\n.1,.2,\n,,\n1,1,B\n1.1,.9,\n");
  BOOST_TEST(run("semisup label gap.csv --method lda").ended(0));
  BOOST_TEST(column(".out", 1) == (Names{"A", "A", "", "B", "B"}));
}

BOOST_AUTO_TEST_CASE(a_graph_needs_no_features) {
  put("nodes.csv", "name,label\na,A\nb,\nc,B\nd,\ne,\n");
  put("edges.csv", "source,target,weight\na,b,1\nb,c,3\nd,e,1\n");
  BOOST_TEST(run("semisup label nodes.csv --graph edges.csv --id name --save model "
                 "--method harmonic:class-mass=off --no-calibrate")
                 .ended(0, "warning: 2 rows"));
  BOOST_TEST(column(".out", 2) == (Names{"A", "B", "B", "", ""}));
  BOOST_TEST(column(".out", 4) == (Names{"given", "inferred", "given", "unreached", "unreached"}));
  BOOST_TEST(std::abs(std::stod(column(".out", 6)[1]) - 0.75) < 1e-9);
  BOOST_TEST(run("semisup predict model nodes.csv").ended(1, "graph alone"));
  BOOST_TEST(run("semisup label nodes.csv --graph edges.csv --id name --method em")
                 .ended(1, ": em needs features"));
}

BOOST_AUTO_TEST_CASE(appended_answers_are_not_learned_from) {
  const Outcome done = run(R"(cp datasets/penguins-few-labels.csv 0.csv
    for round in 1 2 3; do
      semisup label $((round - 1)).csv --method lda --append --out $round.csv || exit
    done)");
  BOOST_TEST(done.ended(0, "the answers of an earlier run"));
  BOOST_TEST(distance(read_numbers(path("3.csv"), 20, 3), read_numbers(path("1.csv"), 8, 3)) == 0);
}

BOOST_AUTO_TEST_CASE(too_few_and_too_many_labels_are_said) {
  put("none.csv", "x,label\n0,\n1,\n");
  put("one.csv", "x,label\n0,A\n1,\n");
  BOOST_TEST(run("semisup label none.csv").ended(1, "no row is labeled"));
  BOOST_TEST(run("semisup label one.csv").ended(1, "one class"));
  BOOST_TEST(run("semisup label datasets/iris.csv --method em").ended(0, "supervised fit"));
}

BOOST_AUTO_TEST_CASE(minus_one_on_most_rows_is_a_class_only_on_request) {
  put("data.csv", "x,label\n0,0\n1,1\n" + repeated("0.2,-1\n0.9,-1\n", 49));
  BOOST_TEST(run("semisup label data.csv --method lda").ended(0, "Labeled 98 rows"));
  BOOST_TEST(run("semisup label data.csv --method lda --literal=-1").ended(0, "'-1' 98"));
}

BOOST_AUTO_TEST_CASE(a_trial_hides_labels_and_scores_them) {
  const char* trial = "semisup label datasets/iris.csv --method lda --labels-per-class 4 --seed ";
  const Outcome first = run(fmt::format("{}1", trial));
  BOOST_TEST(first.ended(0, "of the 138 hidden labels"));
  BOOST_TEST(std::ranges::count(column(".out", 3), "given") == 12);
  BOOST_TEST((run(fmt::format("{}1", trial)).out == first.out));
  BOOST_TEST((run(fmt::format("{}2", trial)).out != first.out));
}

BOOST_AUTO_TEST_CASE(advice_names_rows) {
  put("data.csv", "id,x,label\na,0,A\nb,.1,A\nc,.2,A\nd,.3,B\ne,5,B\nf,5.1,B\ng,5.2,B\nh,3,\n");
  const Outcome done = run("semisup label data.csv --method lda --suggest 3 --suspects --quiet");
  BOOST_TEST(done.ended(0, "next:\n  row 7 ('h')"));
  BOOST_TEST(done.ended(0, "first:\n  row 3 ('d') is labeled 'B'"));
}

BOOST_AUTO_TEST_CASE(generate_and_methods) {
  BOOST_TEST(run("semisup generate circles --rows 30 --labels-per-class 2 --out a.csv").ended(0));
  BOOST_TEST(read_dataset(path("a.csv")).problem.labels.unlabeled_rows().n_elem == 26);
  const std::string list = run("semisup methods").out;
  for (const std::string& name : method_names()) {
    BOOST_TEST(list.find("  " + name + " ") != std::string::npos, name);
  }
  BOOST_TEST(run("semisup methods em").out.find("shrinkage=") != std::string::npos);
  BOOST_TEST(run("semisup label --help").out.find("--min-confidence") != std::string::npos);
  BOOST_TEST(run("semisup --version").out.starts_with("semisup "));
}

BOOST_AUTO_TEST_CASE(defaults_are_printed_as_a_spec_takes_them) {
  BOOST_TEST(run("semisup methods network").out.find(" hidden=(24,16)\n") != std::string::npos);
  BOOST_TEST(run("semisup methods self-training").out.find(" base=(logistic:") !=
             std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_flag_is_not_taken_as_another_flags_value) {
  put("x.csv", "x,label\n1,A\n--append,\n2,B\n");
  BOOST_TEST(run("semisup label x.csv --missing --append").ended(2, "--missing needs a value"));
  BOOST_TEST(run("semisup label x.csv --missing=--append --method knn").ended(0, "1 missing cell"));
}

BOOST_AUTO_TEST_CASE(a_wrong_command_line_has_status_2_and_a_hint) {
  for (const auto& [arguments, words] : std::vector<std::pair<const char*, const char*>>{
           {"", "Usage"},
           {"lable", "did you mean 'label'"},
           {"label", "too few arguments"},
           {"label a.csv --metod em", "did you mean '--method'"},
           {"label a.csv --method logistc", "did you mean 'logistic'"},
           {"label a.csv --method em:shrinkge=0", "did you mean 'shrinkage'"},
           {"label a.csv --method pca:dimensions=2", "--represent"},
           {"label a.csv --no-predictions --out b.csv", "cannot go with --out"},
           {"label a.csv --scale standrd", "did you mean 'standard'"},
           {"label a.csv --out", "--out"},
           {"label a.csv --out --quiet", "--out"},
           {"label a.csv --out a --out b", "more than once"},
           {"label a.csv --threads 0", "at least 1"},
           {"label a.csv --seed -1", "whole number"},
           {"label a.csv --min-confidence 80", "from 0 to 1"},
           {"label a.csv --summary -", "standard output"},
           {"generate circle", "did you mean 'circles'"},
           {"methods a b", "unexpected argument 'b'"},
       }) {
    const Outcome done = run(fmt::format("semisup {}", arguments));
    BOOST_TEST(done.ended(2, words), arguments << ": " << done.err);
    BOOST_TEST(done.out.empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()
