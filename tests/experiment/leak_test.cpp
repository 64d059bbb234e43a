#include <fmt/format.h>

#include <boost/test/data/test_case.hpp>

#include "core/random.hpp"
#include "experiment/protocol.hpp"
#include "trials.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(leaks)

/// What the learner got after all preparation, and what it made of it, for each split.
struct Witness {
  std::vector<arma::mat> features, probabilities, on_probe;
  double accuracy = 0;
};

Witness witness(const std::string& spec, const Problem& truth, Experiment trial) {
  Witness seen;
  trial.data = {in_memory(truth)};
  trial.methods = {watched(spec, [&](const Problem& problem, const Context&, Fit& fit) {
    seen.features.push_back(problem.features.dense());
    seen.probabilities.push_back(fit.probabilities);
    seen.on_probe.push_back(
        fit.model->predict(Random(1).normal(problem.features.dimensions(), 20)));
  })};
  trial.preparation = {.scale = Scale::standard, .represent = "pca:dimensions=2"};
  seen.accuracy = run_experiment(trial, {}, {.threads = 1}).scores.front().accuracy.value;
  BOOST_REQUIRE(!seen.features.empty());
  return seen;
}

double difference(const Witness& a, const Witness& b) {
  double most = 0;
  for (std::size_t i = 0; i < a.features.size(); ++i) {
    most = std::max({most, distance(a.features[i], b.features.at(i)),
                     distance(a.probabilities[i], b.probabilities[i]),
                     distance(a.on_probe[i], b.on_probe.at(i))});
  }
  return most;
}

std::vector<std::string> methods_for_real_numbers() {
  std::vector<std::string> names = method_names();
  std::erase(names, "naive-bayes");
  return names;
}

Labels shifted(const Labels& labels, const arma::uvec& rows) {
  std::vector<Label> result(labels.rows());
  for (std::size_t row = 0; row < result.size(); ++row) result[row] = labels[row];
  for (const std::size_t row : rows) result[row] = (*labels[row] + 1) % labels.classes();
  return result;
}

BOOST_DATA_TEST_CASE(changing_hidden_labels_changes_no_prediction, methods_for_real_numbers(),
                     spec) {
  const TrialFolder folder;
  const Problem truth = generate("gaussians", {.rows = 90, .dimensions = 3});
  const Experiment trial{.budgets = {.splits = {folder.put("given", "0 1 2 3 4 5 6 7 8 9 10 11")}}};
  const Witness first = witness(spec, truth, trial);

  const Witness hidden = witness(
      spec, {truth.features, shifted(truth.labels, arma::regspace<arma::uvec>(12, 89))}, trial);
  BOOST_TEST(difference(first, hidden) == 0);
  BOOST_TEST(hidden.accuracy < first.accuracy - 0.3);
  // The comparison does notice a label that the fit is given.
  BOOST_TEST(difference(first, witness(spec, {truth.features, shifted(truth.labels, {0})}, trial)) >
             0);
}

BOOST_DATA_TEST_CASE(changing_test_rows_changes_no_inductive_model, methods_for_real_numbers(),
                     spec) {
  const Problem truth = generate("gaussians", {.rows = 90, .dimensions = 3});
  const Experiment trial{
      .budgets = {.labels_per_class = {3}}, .repeats = 1, .test_fraction = 0.3, .seed = 5};
  const auto split = experiment::Protocol(truth.labels, trial.budgets, trial).split(0, 0);
  const Witness first = witness(spec, truth, trial);

  arma::mat moved = truth.features.dense();
  moved.cols(split.scored) = 100 * Random(2).normal(3, split.scored.n_elem);
  const Witness changed = witness(spec, {moved, shifted(truth.labels, split.scored)}, trial);
  BOOST_TEST(difference(first, changed) == 0);
  BOOST_TEST(changed.accuracy != first.accuracy);
  // The comparison does notice a row that the fit sees.
  moved.col(split.seen.back()) += 1;
  BOOST_TEST(difference(first, witness(spec, {moved, truth.labels}, trial)) > 0);
}

BOOST_AUTO_TEST_CASE(words_categories_and_gaps_are_learned_from_training_rows_alone) {
  const TrialFolder folder;
  Experiment trial{
      .budgets = {.labels_per_class = {2}}, .repeats = 1, .test_fraction = 0.25, .seed = 0};
  const auto seen_by_fit = [&](const arma::uvec& changed, arma::uvec& scored) {
    std::string text = "message,city,x,w,label\n";
    for (std::size_t row = 0; row < 40; ++row) {
      text += arma::any(changed == row)
                  ? "w0 novel,elsewhere,"
                  : fmt::format("w{} v{},c{},{}.5", row % 5, row % 3, row % 4, row % 7);
      text += fmt::format(",{},{}\n", 1 + row % 3, row % 2);
    }
    trial.data = {
        {.files = {folder.put("data.csv", text)}, .reading = {.text = {"message"}, .weight = "w"}}};
    scored = experiment::Protocol(trial.data[0].load({}).problem.labels, trial.budgets, trial)
                 .split(0, 0)
                 .scored;
    arma::mat features;
    trial.methods = {watched("logistic", [&](const Problem& problem, const Context&, Fit&) {
      features = arma::mat(problem.features.sparse());
      BOOST_TEST(problem.weights.max() == 3);
    })};
    BOOST_TEST(run_experiment(trial, {}, {.threads = 1}).scores.front().failed == 0);
    return features;
  };
  arma::uvec scored;
  const arma::mat first = seen_by_fit({}, scored);
  BOOST_TEST(first.n_cols == 30);
  BOOST_TEST(distance(first, seen_by_fit(arma::uvec(scored), scored)) == 0);
}

BOOST_AUTO_TEST_CASE(a_hash_from_the_first_release_does_not_refuse_a_table_with_gaps) {
  const TrialFolder folder;
  const auto file = folder.put("data.csv", "x,label\n1,a\n,a\n2,a\n5,b\n,b\n7,b\n");
  Experiment trial{.data = {{.files = {file}}},
                   .methods = contenders("knn"),
                   .budgets = {.labels_per_class = {1}},
                   .repeats = 1};
  trial.data[0].hash = "b04afcfb5ffb4933";
  run_experiment(trial, folder / "results");
  BOOST_TEST(holds(folder.text("results/results.json"), "cannot be checked"));
  trial.data[0].hash += "-2";
  BOOST_CHECK_THROW(run_experiment(trial, {}), DataError);

  // Release 0.2.0 made four classes of these.
  folder.put("data.csv", "x,label\n1,ant\n3,Ant\n2,ant\n5,bee\n6,Bee\n7,bee\n");
  run_experiment(trial, folder / "mended");
  BOOST_TEST(holds(folder.text("mended/results.json"), "cannot be checked"));
  trial.data[0].hash.back() = '3';
  BOOST_CHECK_THROW(run_experiment(trial, {}), DataError);
}

BOOST_AUTO_TEST_SUITE_END()
