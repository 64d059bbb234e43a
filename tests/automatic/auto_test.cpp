#include <semisup/auto.hpp>
#include <semisup/generate.hpp>
#include <semisup/logistic.hpp>
#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "data/splits.hpp"
#include "model/kinds.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

const Candidate& candidate(const Fit& fit, std::string_view name) {
  const std::vector<Candidate>& all = fit.summary.assessment.value().candidates;
  const auto found = std::ranges::find(all, name, &Candidate::name);
  BOOST_REQUIRE_MESSAGE(found != all.end(), name);
  return *found;
}

/// The mean accuracy of `auto` less that of logistic regression, over fully labeled problems of
/// which five labels a class are kept.
double mean_gain(const std::function<Problem(Random&)>& draw) {
  constexpr int draws = 6;
  double gain = 0;
  for (int seed = 0; seed < draws; ++seed) {
    Random random(seed);
    const Problem truth = draw(random);
    const Problem few{truth.features, truth.labels.keep(draw_per_class(truth.labels, 5, random))};
    gain += accuracy(Pipeline{}.fit(few).probabilities, truth.labels) -
            accuracy(Pipeline{{.method = std::make_shared<Logistic>()}}.fit(few).probabilities,
                     truth.labels);
  }
  return gain / draws;
}

/// Rows of noise in six dimensions; place(row, x) moves one, and returns its class.
Problem placed(Random& random, const std::function<std::size_t(std::size_t, arma::vec&)>& place) {
  arma::mat samples(6, 400);
  std::vector<Label> labels(samples.n_cols);
  for (std::size_t row = 0; row < samples.n_cols; ++row) {
    arma::vec x = random.normal(6, 1);
    labels[row] = place(row, x);
    samples.col(row) = x;
  }
  arma::mat rotation;
  arma::mat unused;
  arma::qr(rotation, unused, random.normal(6, 6));
  return {arma::mat(rotation * samples), labels};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(automatic)

BOOST_AUTO_TEST_CASE(follows_a_clean_gap_from_one_label_per_class) {
  for (const char* shape : {"two-moons", "circles"}) {
    const Fit fit = Auto{}.fit(generate(shape, {.rows = 600, .labels_per_class = 1}));
    BOOST_TEST(accuracy(fit.probabilities, generate(shape, {.rows = 600}).labels) > 0.98);
    BOOST_TEST((fit.summary.assessment->verdict == Verdict::cannot_tell));
    BOOST_TEST(!fit.summary.assessment->accuracy);
    BOOST_TEST(fit.summary.warnings.size() == 1);
  }
}

BOOST_AUTO_TEST_CASE(scores_only_labeled_rows) {
  arma::mat samples = Random(1).normal(2, 100);
  samples.tail_cols(50) += 100;
  std::vector<Label> labels(100);
  for (std::size_t i = 0; i < 5; ++i) std::tie(labels[i], labels[50 + i]) = std::pair(0, 1);
  const Assessment assessment = Auto{}.fit({samples, labels}).summary.assessment.value();
  BOOST_TEST(assessment.accuracy->value > 0.999);
  BOOST_TEST(assessment.accuracy->low < 0.85);
  BOOST_TEST((assessment.verdict == Verdict::cannot_tell));
  double total = 0;
  for (const Candidate& each : assessment.candidates) total += each.weight;
  BOOST_TEST(std::abs(total - 1) < 1e-12);
}

BOOST_AUTO_TEST_CASE(random_labels_are_not_called_learnable) {
  std::vector<double> estimates;
  int helped = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    std::vector<Label> labels(120);
    for (std::size_t row = 0; row < 30; ++row) labels[row] = row % 2;
    const auto assessment = Auto{}.fit({Random(seed).normal(5, 120), labels}).summary.assessment;
    if (assessment->accuracy) estimates.push_back(assessment->accuracy->value);
    helped += assessment->verdict == Verdict::helped ? 1 : 0;
  }
  // About one random sample in a hundred looks like none, and gets no estimate.
  BOOST_TEST(estimates.size() >= 11);
  BOOST_TEST(arma::mean(arma::vec(estimates)) < 0.57);
  BOOST_TEST(helped <= 2);
}

BOOST_AUTO_TEST_CASE(says_helped_where_only_the_unlabeled_rows_show_the_classes) {
  Random random(2);
  const Problem truth = placed(random, [](std::size_t row, arma::vec& x) {
    x *= 10;
    x[0] = x[0] / 100 + row % 2;
    return row % 2;
  });
  const Fit fit =
      Auto{}.fit({truth.features, truth.labels.keep(draw_per_class(truth.labels, 12, random))});
  BOOST_TEST(accuracy(fit.probabilities, truth.labels) > 0.99);
  BOOST_TEST((fit.summary.assessment->verdict == Verdict::helped));
  BOOST_TEST(candidate(fit, "logistic").weight == 0);
}

BOOST_AUTO_TEST_CASE(holds_up_on_unequal_classes) {
  BOOST_TEST(mean_gain([](Random& random) {
               return generate("imbalanced", {.rows = 600, .seed = random.below(1000)});
             }) > -0.01);
}

BOOST_AUTO_TEST_CASE(holds_up_on_heavy_tails) {
  BOOST_TEST(mean_gain([](Random& random) {
               return placed(random, [&](std::size_t row, arma::vec& x) {
                 x /= std::sqrt(arma::accu(arma::square(random.normal(2, 1))) / 2);  // Student's t
                 x[row % 3] += 3;
                 return row % 3;
               });
             }) > -0.01);
}

BOOST_AUTO_TEST_CASE(holds_up_on_classes_that_cut_across_the_clusters) {
  BOOST_TEST(mean_gain([](Random& random) {
               return placed(random, [](std::size_t row, arma::vec& x) -> std::size_t {
                 x[1 + row % 3] += 7;
                 return x[0] > 0 ? 1 : 0;
               });
             }) > -0.01);
}

BOOST_AUTO_TEST_CASE(works_on_a_graph_alone) {
  arma::sp_mat edges(6, 6);
  edges(0, 1) = edges(2, 3) = edges(4, 5) = 1;
  const Fit fit = Auto{}.fit({{}, Labels{0, 0, 1, 1, 0, 0}.keep({0, 2}), Graph(edges + edges.t())});
  BOOST_TEST(winners(fit.probabilities.cols(0, 3)) == (std::vector<std::size_t>{0, 0, 1, 1}));
  BOOST_TEST(arma::all(fit.unreached == arma::uvec{4, 5}));
  BOOST_TEST(fit.summary.warnings.at(0).text().starts_with("2 rows have no path"));
}

BOOST_AUTO_TEST_CASE(works_on_documents) {
  Random random(3);
  arma::sp_mat counts(400, 200);
  std::vector<Label> topics(200);
  for (std::size_t row = 0; row < 200; ++row) {
    topics[row] = row % 2;
    for (int word = 0; word < 15; ++word) counts(150 * (row % 2) + random.below(250), row) += 1;
  }
  const Fit fit = Auto{}.fit({counts, Labels(topics).keep({0, 1, 2, 3, 4, 5})});
  BOOST_TEST(accuracy(fit.probabilities, topics) > 0.95);
  BOOST_TEST(candidate(fit, "refined naive-bayes").weight > 0);
  BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(counts),
                      fit.model->predict(counts)) == 0);
}

BOOST_AUTO_TEST_CASE(skips_what_is_too_much_work_and_says_so) {
  const Fit fit = Auto{{.max_work = 1e-3}}.fit(generate("gaussians", {.labels_per_class = 4}));
  BOOST_TEST(candidate(fit, "harmonic").skipped.starts_with("too slow"));
  BOOST_TEST(candidate(fit, "harmonic").weight == 0);
  BOOST_TEST(candidate(fit, "logistic").weight > 0);
}

BOOST_AUTO_TEST_CASE(learns_from_a_sample_of_a_large_table_and_labels_all_of_it) {
  const Problem problem = generate("gaussians", {.rows = 20'000, .labels_per_class = 6});
  const Fit fit = Auto{{.max_unlabeled = 500}}.fit(problem);
  BOOST_TEST(accuracy(fit.probabilities, generate("gaussians", {.rows = 20'000}).labels) > 0.94);
  BOOST_TEST(accuracy(fit.held_out, problem.labels.select(problem.labels.labeled_rows())) > 0.8);
  BOOST_TEST(std::ranges::any_of(fit.summary.notes, [](const std::string& note) {
    return note.starts_with("learned from 500 of");
  }));
  const arma::uvec last{19'999};  // in the second part of a prediction
  BOOST_TEST(distance(fit.model->predict(problem.features.select(last)),
                      fit.probabilities.cols(last)) < 1e-6);
}

BOOST_AUTO_TEST_CASE(finds_unequal_shares_behind_equally_many_labels) {
  Random random(7);
  const Problem truth = placed(random, [](std::size_t row, arma::vec& x) -> std::size_t {
    x[0] += row % 8 == 0 ? 2 : 0;
    return row % 8 == 0 ? 1 : 0;
  });
  const Problem problem =
      truth.with_labels(truth.labels.keep(draw_per_class(truth.labels, 20, random)));
  const Fit fit = Auto{}.fit(problem);
  const Fit plain = Auto{{.without = AutoPart::shares}}.fit(problem);
  BOOST_TEST(accuracy(fit.probabilities, truth.labels) >
             accuracy(plain.probabilities, truth.labels) + 0.02);
  BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(problem.features),
                      fit.model->predict(problem.features)) == 0);
}

BOOST_AUTO_TEST_CASE(a_shuffled_table_gets_the_same_classes) {
  Random random(4);
  const Problem truth = placed(random, [](std::size_t row, arma::vec& x) {
    x[row % 3] += 2;
    return row % 3;
  });
  const Problem problem =
      truth.with_labels(truth.labels.keep(draw_per_class(truth.labels, 6, random)));
  const arma::uvec order = random.permutation(400);
  for (const std::size_t most : {100, 400}) {
    const Auto learner{{.max_unlabeled = most}};
    BOOST_TEST(winners(learner.fit(problem.select(order)).probabilities) ==
               winners(learner.fit(problem).probabilities.cols(order)));
  }
}

BOOST_AUTO_TEST_CASE(claims_no_gain_on_sorted_copies) {
  // Two yes/no columns, of which the first is the class in 85% of the rows.
  Random random(5);
  arma::mat samples(2, 1000);
  std::vector<Label> truth(1000);
  for (std::size_t row = 0; row < 1000; ++row) {
    truth[row] = row / 500;
    samples(0, row) = random.uniform() < 0.85 ? row / 500 : 1 - row / 500;
    samples(1, row) = random.below(2);
  }
  const Fit fit = Auto{}.fit({samples, Labels(truth).keep(draw_per_class(truth, 40, random))});
  BOOST_TEST(accuracy(fit.probabilities, truth) > 0.82);
  BOOST_TEST((fit.summary.assessment->verdict == Verdict::cannot_tell));
  BOOST_TEST(std::abs(fit.summary.assessment->gain->value) < 0.03);
  BOOST_TEST(distance(arma::round(fit.probabilities.row(1)), samples.row(0)) == 0);
}

BOOST_AUTO_TEST_CASE(far_more_threads_than_cores_change_nothing) {
  const Problem problem = generate("gaussians", {.rows = 150, .labels_per_class = 4});
  const Fit one = Auto{}.fit(problem, {.threads = 1});
  const Fit many = Auto{}.fit(problem, {.threads = 40});
  BOOST_TEST(distance(one.probabilities, many.probabilities) == 0);
  BOOST_TEST(distance(one.held_out, many.held_out) == 0);
}

BOOST_AUTO_TEST_CASE(follows_an_embedding_from_one_label_per_unequal_class) {
  Random random(6);
  const arma::mat centers = 0.3 * random.normal(300, 4);
  arma::mat samples = random.normal(300, 600);
  std::vector<Label> truth(600);
  for (std::size_t row = 0; row < 600; ++row) {
    truth[row] = row % 10 < 3 ? row % 10 : 3;
    samples.col(row) += centers.col(*truth[row]);
  }
  const Problem problem{samples, Labels(truth).keep({0, 1, 2, 3})};
  BOOST_TEST(accuracy(Auto{}.fit(problem).probabilities, truth) >
             accuracy(Logistic{}.fit(problem).probabilities, truth) + 0.1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
