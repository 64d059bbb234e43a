#include "core/random.hpp"
#include "trials.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(verdicts)

/// Two classes that have nothing to do with the features.
Problem noise_table(std::uint64_t seed, std::size_t labeled) {
  Random random(seed);
  std::vector<Label> labels(60);
  for (std::size_t row = 0; row < labeled; ++row)
    labels[row] = row < 12 ? row % 2 : random.below(2);
  return {random.normal(3, labels.size()), labels};
}

BOOST_AUTO_TEST_CASE(noise_gets_few_verdicts_however_many_the_repeats) {
  for (const std::size_t labeled : {20, 60}) {
    std::size_t verdicts = 0;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      const Comparison found = run_experiment({.data = {in_memory(noise_table(seed, labeled))},
                                               .methods = contenders("spreading"),
                                               .budgets = {.labels_per_class = {3}},
                                               .repeats = 100});
      verdicts += found.scores[0].gain->verdict == Verdict::cannot_tell ? 0 : 1;
    }
    BOOST_TEST(verdicts <= 3U);
  }
}

BOOST_AUTO_TEST_CASE(real_gains_are_found) {
  const auto verdict = [](const DataSource& data, const char* method) {
    const Experiment trial{
        .data = {data}, .methods = contenders(method), .budgets = {.labels_per_class = {1}}};
    return to_string(run_experiment(trial).scores[0].gain->verdict);
  };
  BOOST_TEST(verdict({.files = {"datasets/wine.csv"}}, "em") == "helped");
  BOOST_TEST(verdict({.generated = GeneratedData{"two-moons", {.rows = 400}}}, "spreading") ==
             "helped");
}

BOOST_AUTO_TEST_CASE(nine_labels_give_wide_intervals) {
  const Score score = run_experiment({.data = {{.files = {"datasets/penguins-few-labels.csv"}}},
                                      .methods = contenders("em"),
                                      .budgets = {.labels_per_class = {2}}})
                          .scores[0];
  BOOST_TEST(score.accuracy.low < 0.67);
  BOOST_TEST((score.gain->amount.low < -0.1 && score.gain->verdict == Verdict::cannot_tell));
}

/// A method that answers each row with `answer(row)`, whatever the labels.
Contender fixed_answers(const char* name, const std::function<std::size_t(std::size_t)>& answer) {
  return {nullptr, name,
          OutsideMethod{name, [=](const SplitTask& task) {
                          return SplitAnswers{arma::uvec(task.scored).transform(answer)};
                        }}};
}

/// 600 rows of the classes 0, 1, 0, 1, …; "some" gets the first 60 wrong.
Experiment all_against_some() {
  std::vector<Label> labels(600);
  for (std::size_t row = 0; row < labels.size(); ++row) labels[row] = row % 2;
  return {
      .data = {in_memory({Random(0).normal(1, 600), labels})},
      .methods = {fixed_answers("all", [](std::size_t row) { return row % 2; }),
                  fixed_answers("some", [](std::size_t row) { return (row + (row < 60)) % 2; })},
      .budgets = {.labels_per_class = {1}},
      .reference = "some"};
}

BOOST_AUTO_TEST_CASE(a_gain_is_as_sure_as_the_groups_that_show_it) {
  Experiment trial = all_against_some();
  const Gain of_rows = run_experiment(trial).pairs.at(0).gain;
  const double binomial = 1.96 * std::sqrt(0.1 * 0.9 / 600);
  BOOST_TEST(std::abs((of_rows.amount.high - of_rows.amount.value) / binomial - 1) < 0.35);
  BOOST_TEST((of_rows.reference == "some" && of_rows.verdict == Verdict::helped));

  trial.data[0].dataset->problem.groups = arma::regspace<arma::uvec>(0, 599) / 60;
  BOOST_TEST(to_string(run_experiment(trial).pairs.at(0).gain.verdict) == "cannot-tell");
}

BOOST_AUTO_TEST_CASE(scores_take_the_weights_only_if_asked) {
  Experiment trial = all_against_some();
  trial.weighted_scores = true;
  BOOST_TEST(fails_with<OptionError>([&] { run_experiment(trial); }, "needs rows with weights"));
  arma::vec& weights = trial.data[0].dataset->problem.weights;
  weights.ones(600);
  weights.head(60).fill(9);
  BOOST_TEST(std::abs(run_experiment(trial).scores[1].accuracy.value - 0.5) < 0.01);
  trial.weighted_scores = false;
  BOOST_TEST(std::abs(run_experiment(trial).scores[1].accuracy.value - 0.9) < 0.01);
}

BOOST_AUTO_TEST_CASE(the_chosen_measure_gives_the_gains_and_the_ranks) {
  Experiment trial = small_experiment();
  trial.methods = contenders("lda|logistic");
  trial.methods.push_back(fixed_answers("first", [](std::size_t) { return 0; }));
  trial.measure = Measure::log_loss;
  trial.reference = "lda";
  const Comparison found = run_experiment(trial);
  const auto loss = [&](std::size_t line) { return found.scores[line].log_loss.value; };
  BOOST_TEST(std::abs(found.pairs[0].gain.amount.value - (loss(0) - loss(1))) < 1e-12);
  // The method without probabilities is not ranked.
  BOOST_REQUIRE(found.ranks.size() == 2U);
  const auto rank = [&](std::size_t line) {
    return loss(line) + loss(line + 3) < loss(line + 1) + loss(line + 4) ? 1 : 2;
  };
  const auto lda = std::ranges::find(found.ranks, "lda", [](const auto& it) { return it.first; });
  BOOST_TEST(lda->second == (rank(0) + rank(6)) / 2.0);
  BOOST_TEST(holds(found.findings.back(), "no log loss to test or rank for first"));
  trial.reference = "lad";
  BOOST_TEST(fails_with<OptionError>([&] { run_experiment(trial); }, "did you mean 'lda'"));
}

BOOST_AUTO_TEST_CASE(the_diagram_joins_the_methods_that_cannot_be_told_apart) {
  const TrialFolder folder;
  Experiment trial = all_against_some();
  trial.methods.push_back(fixed_answers("twin", [](std::size_t row) { return row % 2; }));
  trial.repeats = 2;
  const auto tests_across = [&](std::size_t count) {
    trial.data.resize(count, DataSource(trial.data[0]));
    for (std::size_t d = 0; d < count; ++d) trial.data[d].name = std::to_string(d);
    const Comparison found = run_experiment(trial, folder / "out");
    return std::vector(found.pairs.end() - 3, found.pairs.end());
  };
  const auto joined = [&] {
    const std::string figure = folder.text("out/figures/ranks.svg");
    const std::size_t end = figure.find(R"(stroke-width="6.5")");
    const std::size_t start = figure.rfind("<path", end);
    return std::count(figure.begin() + start, figure.begin() + end, 'M');
  };
  const std::vector<PairTest> few = tests_across(4);
  BOOST_TEST(
      (few[1].data.empty() && few[1].gain.reference == "some" && few[1].gain.p_value == 0.125));
  BOOST_TEST(joined() == 3);
  const std::vector<PairTest> many = tests_across(7);
  BOOST_TEST(many[0].gain.p_value == 1);
  BOOST_TEST(
      (many[1].gain.adjusted_p_value == 3.0 / 64 && many[1].gain.verdict == Verdict::helped));
  BOOST_TEST(joined() == 2);
  BOOST_TEST(holds(folder.text("out/pairs.csv"), "\n,,all,some,0.1"));
}

BOOST_AUTO_TEST_SUITE_END()
