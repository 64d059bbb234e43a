#include <semisup/advice.hpp>
#include <semisup/job.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/predictions.hpp>

#include <semisup/model_file.hpp>
#include "advice/clumps.hpp"
#include "io/reading.hpp"

namespace semisup::testing {
namespace {

Fit marked_fit(const Problem& problem, double precision = 0) {
  return Pipeline({.method = make_learner("lda"), .precision = precision}).fit(problem);
}

/// Ten words, mostly common ones, of a vocabulary of 300 that `topic` spells.
std::string topic_text(Random& random, char topic) {
  std::string text = "the";
  for (int i = 0; i < 10; ++i) {
    const std::size_t word = std::pow(300, random.uniform());
    text += fmt::format(" {}{:c}{:c}", topic, 'a' + word / 26, 'a' + word % 26);
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(unfamiliar)

BOOST_AUTO_TEST_CASE(a_far_group_is_marked_warned_of_and_suggested_first) {
  const Clumps clumps({{-4, 4, 0}, {0, 0, 40}}, {100, 100, 8});
  const Problem problem = clumps.labeled({0, 1, 2, 100, 101, 102});
  const Fit fit = marked_fit(problem);
  BOOST_TEST(arma::accu(fit.unfamiliar >= 200) == 8);
  BOOST_TEST(arma::accu(fit.unfamiliar < 200) == 0);
  BOOST_TEST(fit.summary.warnings.back().text().starts_with("a group of 8 rows"));
  BOOST_TEST(suggest(problem, fit, 3).at(0).row == fit.typical_unfamiliar(0));
  Fit bare = make_learner("lda")->fit(problem);
  BOOST_TEST(bare.unfamiliar.empty());
  mark_unfamiliar(problem, bare);
  BOOST_TEST(arma::all(bare.unfamiliar == fit.unfamiliar));
  const Predictions answers = decide(fit, problem.labels);
  BOOST_TEST((answers.status[200] == Status::unfamiliar && answers.predicted[200].has_value()));
}

BOOST_AUTO_TEST_CASE(an_island_is_marked_however_few_the_labels) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Clumps clumps(9 * arma::eye(3, 3), {100, 100, 100}, seed);
    const Fit fit = marked_fit(clumps.labeled({0, 1, 2, 100, 101, 102}));
    BOOST_TEST(arma::accu(fit.unfamiliar >= 200) >= 98);
    BOOST_TEST(arma::accu(fit.unfamiliar < 200) <= 4);
  }
}

BOOST_AUTO_TEST_CASE(texts_between_the_labels_are_no_desert) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed, "texts");
    std::string table = "text,label\n";
    for (int row = 0; row < 200; ++row) {
      const bool junk = random.uniform() < 0.25;
      for (int i = 0; i < 7; ++i)
        table += fmt::format("w{:c} ", 'a' + random.below(16) + (junk ? 10 : 0));
      table += row >= 40 ? ",\n" : junk ? ",junk\n" : ",ok\n";
    }
    BOOST_TEST(marked_fit(read_text(table, {.text = {"text"}}).problem).unfamiliar.n_elem < 25);
  }
}

BOOST_AUTO_TEST_CASE(a_saved_model_marks_texts_of_another_topic) {
  Random random(2);
  std::string table = "text,label\n";
  for (int row = 0; row < 600; ++row)
    table += topic_text(random, row % 2 == 0 ? 'a' : 'b') +
             (row < 30 ? fmt::format(",c{}\n", row % 2) : ",\n");
  const Labeling fitted =
      label(read_text(table, {.text = {"text"}}), {.method = make_learner("logistic")});
  const SavedModel saved = decode_model(encode_model(fitted.model()));
  const auto marked = [&](char topic) {
    std::string rows = "text\n";
    for (int row = 0; row < 200; ++row) rows += topic_text(random, topic) + '\n';
    return predict(saved, Scratch().put("new.csv", rows)).tally()->unfamiliar;
  };
  BOOST_TEST(marked('a') <= 12);
  BOOST_TEST(marked('z') == 200);
}

BOOST_AUTO_TEST_CASE(a_class_beside_the_others_is_found_by_its_lack_of_labels) {
  // In so many dimensions its rows are hardly farther from the labels than any others are.
  const Clumps clumps(5 * arma::eye(20, 3), {1000, 1000, 1000});
  const Problem problem = clumps.labeled(Random(1).sample(2000, 61));
  const Fit fit = marked_fit(problem, 0.8);
  BOOST_TEST(arma::accu(fit.unfamiliar >= 2000) > 800);
  BOOST_TEST(arma::accu(fit.unfamiliar < 2000) < 100);
  BOOST_TEST(fit.typical_unfamiliar(0) >= 2000);

  const Predictions answers = decide(fit, problem.labels);
  for (const std::size_t row : fit.unfamiliar) BOOST_TEST(!answers.predicted[row]);
  const double accepted = std::ranges::count(answers.status, Status::inferred);
  BOOST_TEST(accepted > 1000);
  BOOST_TEST(fit.summary.assessment->accepted->share == accepted / (3000 - 61));
}

BOOST_AUTO_TEST_CASE(a_saved_model_withholds_the_rows_that_its_fit_did) {
  const Clumps clumps(5 * arma::eye(20, 3), {600, 600, 300});
  const Problem problem = clumps.labeled(Random(1).sample(1200, 120));
  const Fit fit = marked_fit(problem, 0.95);
  const Predictions fitted = decide(fit, problem.labels);
  const Predictions again =
      predict(*decode_model(encode_model({fit.model})).model, problem.features);
  BOOST_TEST(arma::accu(fit.unfamiliar >= 1200) > 270);
  std::size_t differing = 0;
  for (const std::size_t row : problem.labels.unlabeled_rows()) {
    differing +=
        fitted.status[row] != again.status[row] || fitted.predicted[row] != again.predicted[row]
            ? 1
            : 0;
  }
  BOOST_TEST(differing == 0);
  BOOST_TEST(std::ranges::count(again.status, Status::inferred) > 1000);
}

BOOST_AUTO_TEST_CASE(with_a_label_in_every_class_warnings_are_rare) {
  std::size_t at_random = 0;
  std::size_t by_class = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Clumps clumps(4 * arma::eye(5, 2), {270, 30}, seed);
    const arma::uvec random = arma::join_cols(Random(seed).sample(299, 30), arma::uvec{299});
    const arma::uvec sought =
        arma::join_cols(Random(seed).sample(270, 12), 270 + Random(seed).sample(30, 15));
    at_random += marked_fit(clumps.labeled(random)).typical_unfamiliar.n_elem;
    by_class += marked_fit(clumps.labeled(sought)).typical_unfamiliar.n_elem;
  }
  BOOST_TEST(at_random <= 2);
  BOOST_TEST(by_class <= 2);
}

BOOST_AUTO_TEST_CASE(auto_gives_the_rest_class_to_rows_that_would_be_unfamiliar) {
  const Clumps clumps(10 * arma::eye(3, 3), {60, 60, 60});
  Problem problem = clumps.labeled(Random(1).sample(120, 20));
  std::vector<Label> labels(180);
  for (const std::size_t row : problem.labels.labeled_rows()) labels[row] = problem.labels[row];
  problem.labels = Labels(labels, 3);
  problem.rest = true;
  const Fit fit = Pipeline{}.fit(problem);
  BOOST_TEST(fit.unfamiliar.empty());
  BOOST_TEST(winners(fit.probabilities) == clumps.truth);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
