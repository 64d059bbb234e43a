// Which labels support an estimate, and that the others get none.

#include <fmt/format.h>

#include <semisup/advice.hpp>
#include <semisup/job.hpp>
#include <semisup/model_file.hpp>
#include <semisup/report.hpp>

#include "assessment/draws.hpp"
#include "assessment/weighted_trials.hpp"
#include "support/checks.hpp"
#include "validation/near_copies.hpp"

namespace semisup::testing {
namespace {

/// Unlabeled rows in clusters of deviation 1. A cluster's class is its number modulo `classes`.
Drawn clusters(Random& random, const arma::uvec& cluster_of, std::size_t classes, double spread) {
  const arma::mat centers = spread * random.normal(8, cluster_of.max() + 1);
  std::vector<Label> truth;
  for (const std::size_t cluster : cluster_of) truth.emplace_back(cluster % classes);
  const arma::mat samples = centers.cols(cluster_of) + random.normal(8, cluster_of.n_elem);
  return {{samples, Labels(truth).keep({})}, truth};
}

/// 0, 1 … count − 1, and again, for so many rows.
arma::uvec in_turn(std::size_t rows, std::size_t count) {
  return sequence(rows) - sequence(rows) / count * count;
}

void add_audit(Drawn& drawn, Random& random, std::size_t count) {
  const arma::uvec rows = draw_audit(drawn.problem, count, {}, {.seed = random.below(1000)});
  drawn.label(arma::join_cols(drawn.problem.labels.labeled_rows(), rows));
  drawn.problem.audited.zeros(drawn.truth.rows());
  drawn.problem.audited(rows).ones();
}

/// The first 200 rows, of which 100 are labeled, are of another batch than the other 400.
Drawn two_batches(Random& random) {
  Drawn drawn = two_gaussians(random, 600, 3, 0.5, 100);
  arma::mat samples = drawn.problem.features.dense();
  samples(arma::span(0, 1), arma::span(200, 599)) += 1.5;
  drawn.problem.features = samples;
  return drawn;
}

/// Class 0 has 60 labels. The rest has none, and a quarter of it looks just like class 0.
Drawn with_lookalikes(Random& random) {
  arma::mat samples = random.normal(2, 600);
  std::vector<Label> truth(600);
  for (std::size_t row = 0; row < 600; ++row) {
    truth[row] = row % 2;
    if (row % 2 == 0 || row % 8 == 1) samples(0, row) += 5;
  }
  Drawn drawn{{.features = samples, .rest = true}, truth};
  drawn.label(2 * sequence(60));
  return drawn;
}

bool says(const std::string& text, const char* words) {
  return text.find(words) != std::string::npos;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(support)

BOOST_AUTO_TEST_CASE(labels_of_one_batch_get_no_figure_and_no_promise) {
  BOOST_TEST(count_of_draws(10, [](Random& random) {
               const Fit fit = assessed(two_batches(random).problem, "logistic", 0.9);
               const Assessment& said = *fit.summary.assessment;
               return !said.accuracy && !said.classes[0].recall && !said.accepted->threshold &&
                      says(said.withheld, "An audit");
             }) >= 9);
}

BOOST_AUTO_TEST_CASE(random_labels_of_noise_keep_their_figure) {
  // All rows are about equally sure, so the least difference between the folds' fits and the
  // whole one puts the labels' ranks at one end.
  BOOST_TEST(count_of_draws(60, [](Random& random) {
               const Fit fit = assessed(two_gaussians(random, 300, 0, 0.5, 100).problem);
               return fit.summary.assessment->accuracy.has_value();
             }) >= 59);
}

BOOST_AUTO_TEST_CASE(an_audit_brings_the_estimate_back) {
  BOOST_TEST(count_of_draws(20, [](Random& random) {
               Drawn drawn = two_batches(random);
               add_audit(drawn, random, 40);
               const Fit fit = assessed(drawn.problem);
               return covers(fit.summary.assessment->accuracy, drawn.accuracy_of(fit));
             }) >= 16);
}

BOOST_AUTO_TEST_CASE(labels_that_lean_a_little_are_reweighted) {
  // Rows on one side of the second feature are easy, and are labeled more often.
  double plain_bias = 0;
  double bias = 0;
  const std::size_t shifted = count_of_draws(10, [&](Random& random) {
    Drawn drawn = two_gaussians(random, 4000, 0, 0.5, 0);
    arma::mat samples = drawn.problem.features.dense();
    std::vector<arma::uword> rows;
    for (std::size_t row = 0; row < 4000; ++row) {
      const bool easy = samples(1, row) > 0;
      samples(0, row) += (*drawn.truth[row] - 0.5) * (easy ? 5 : 0.5);
      if (random.uniform() < (easy ? 0.25 : 0.15)) rows.push_back(row);
    }
    drawn.problem.features = samples;
    drawn.label(rows);
    const Fit fit = assessed(drawn.problem);
    BOOST_REQUIRE(fit.evidence);
    plain_bias += (arma::mean(fit.evidence->trials.hits()) - drawn.accuracy_of(fit)) / 10;
    bias += (fit.summary.assessment->accuracy->value - drawn.accuracy_of(fit)) / 10;
    return fit.summary.assessment->basis->sampling == Sampling::shifted &&
           covers(fit.summary.assessment->accuracy, drawn.accuracy_of(fit));
  });
  BOOST_TEST(shifted >= 8);
  BOOST_TEST(plain_bias > 0.04);
  BOOST_TEST(std::abs(bias) < 0.6 * plain_bias);
}

BOOST_AUTO_TEST_CASE(random_labels_count_beside_a_small_audit) {
  Random random(1);
  Drawn drawn = two_gaussians(random, 2000, 2, 0.4, 300);
  add_audit(drawn, random, 15);
  const Basis basis = *assessed(drawn.problem).summary.assessment->basis;
  BOOST_TEST(basis.labels == 315);
  BOOST_TEST(basis.audited == 15);
}

BOOST_AUTO_TEST_CASE(the_audit_that_is_asked_for_gives_five_points) {
  double reach = 0;
  count_of_draws(10, [&](Random& random) {
    Drawn drawn = two_gaussians(random, 2000, 2, 0.4, 40);
    add_audit(drawn, random, assessed(drawn.problem).summary.assessment->basis->audit_needed);
    const Estimate after = *assessed(drawn.problem).summary.assessment->accuracy;
    reach += (after.high - after.low) / 2 / 10;
    return true;
  });
  BOOST_TEST(std::abs(reach - 0.05) < 0.008);
}

BOOST_AUTO_TEST_CASE(an_audit_counts_the_classes_that_the_fit_has_not_met) {
  double bias = 0;
  const std::size_t covered = count_of_draws(20, [&](Random& random) {
    Drawn drawn = clusters(random, in_turn(400, 40), 40, 3);
    add_audit(drawn, random, 50);
    const Fit fit = assessed(drawn.problem, "lda");
    bias += (fit.summary.assessment->accuracy->value - drawn.accuracy_of(fit)) / 20;
    return covers(fit.summary.assessment->accuracy, drawn.accuracy_of(fit));
  });
  BOOST_TEST(covered >= 15);
  BOOST_TEST(std::abs(bias) < 0.04);
}

BOOST_AUTO_TEST_CASE(picks_that_each_cover_a_cluster_get_no_low_figure) {
  BOOST_TEST(count_of_draws(10, [](Random& random) {
               Drawn drawn = clusters(random, in_turn(480, 40), 4, 4);
               std::vector<arma::uword> rows;
               for (const Suggestion& pick : suggest(drawn.problem, {}, 44))
                 rows.push_back(pick.row);
               drawn.label(rows);
               const Fit fit = assessed(drawn.problem, "spreading");
               const Assessment& said = *fit.summary.assessment;
               return said.basis->sampling == Sampling::picked &&
                      (!said.accuracy || covers(said.accuracy, drawn.accuracy_of(fit)));
             }) >= 9);
}

BOOST_AUTO_TEST_CASE(near_copies_are_grouped_only_where_the_labels_have_more) {
  Random random(5);
  const Drawn once = two_gaussians(random, 100, 0, 0.5, 0);
  const arma::uvec original = sequence(300) / 3;
  Drawn drawn{{arma::mat(random.normal(10, 100).cols(original) + 0.05 * random.normal(10, 300))},
              once.truth.select(original)};
  drawn.label(sequence(90));
  const arma::uvec groups = with_near_copies_grouped(drawn.problem, {}).groups;
  BOOST_TEST(arma::approx_equal(groups, original, "absdiff", 0));
  drawn.label(random.sample(300, 90));
  BOOST_TEST(with_near_copies_grouped(drawn.problem, {}).groups.empty());
}

BOOST_AUTO_TEST_CASE(the_figures_leave_out_unfamiliar_rows_and_say_so) {
  Random random(6);
  // A fifth of the rows are of a third cluster, and the others of two equal classes.
  Drawn drawn = clusters(random, arma::join_cols(in_turn(400, 2), arma::uvec(100).fill(3)), 2, 4);
  drawn.label(sequence(41));
  const Fit fit = assessed(drawn.problem, "lda");
  const Assessment& said = *fit.summary.assessment;
  BOOST_TEST(std::abs(said.basis->covers - 359.0 / 459) < 0.01);
  BOOST_TEST((covers(said.classes[0].share, 0.4) && covers(said.classes[1].share, 0.4)));
  BOOST_TEST(says(describe(said, {}), "without the unfamiliar rows"));
  const Assessment stored =
      *decode_model(encode_model({.model = fit.model, .assessment = said})).assessment;
  BOOST_TEST(describe(stored, {}) == describe(said, {}));
}

BOOST_AUTO_TEST_CASE(one_group_with_all_labels_is_named_as_the_cause) {
  Random random(7);
  Drawn drawn = two_gaussians(random, 120, 3, 0.5, 40);
  drawn.problem.groups = sequence(120) / 40;
  const Fit fit = assessed(drawn.problem, "auto");
  BOOST_TEST(says(fit.summary.assessment->withheld, "one group has them all"));
  BOOST_TEST(says(fit.summary.warnings.at(0).text(), "one group has them all"));
}

BOOST_AUTO_TEST_CASE(a_rest_is_assessed_only_by_an_audit) {
  Random random(8);
  Drawn drawn = with_lookalikes(random);
  const Assessment blind = *assessed(drawn.problem, "lda", 0.95).summary.assessment;
  BOOST_TEST((!blind.accuracy && !blind.accepted->threshold));
  add_audit(drawn, random, 120);
  const Fit fit = assessed(drawn.problem, "lda");
  const Estimate said = fit.summary.assessment->accuracy.value();
  BOOST_TEST(std::abs(said.value - drawn.accuracy_of(fit)) < said.high - said.low);
  BOOST_TEST(said.high < 0.95);
}

BOOST_AUTO_TEST_CASE(a_label_may_name_the_rest) {
  Random random(9);
  const Drawn drawn = with_lookalikes(random);
  // The rest's name comes first among the classes, and has one label.
  std::vector<Label> labels(600);
  for (const std::size_t row : drawn.problem.labels.labeled_rows()) labels[row] = 1;
  labels[3] = 0;
  const Labeling result =
      label(Dataset{{drawn.problem.features, labels}, {.classes = {"other", "spam"}}},
            {.method = make_learner("lda"), .rest = "other"});
  BOOST_TEST(result.model().schema.classes.back() == "other");
  BOOST_TEST(arma::all(result.model().label_counts == arma::uvec{60, 1}));
  BOOST_TEST(drawn.rate_right(result.predictions()) > 0.8);
}

BOOST_AUTO_TEST_CASE(a_student_keeps_the_promise_on_new_rows) {
  double accepted = 0;
  const std::size_t kept = count_of_draws(5, [&](Random& random) {
    Drawn drawn = two_gaussians(random, 4000, 2.5, 0.5, 250);
    const Fit fit = assessed(drawn.problem.select(sequence(700)), "auto", 0.93);
    BOOST_TEST(fit.model->min_confidence() >=
               fit.summary.assessment->accepted->threshold.value_or(0));
    const Predictions answers = predict(*fit.model, drawn.problem.features);
    accepted += std::ranges::count(answers.status, Status::inferred) / 4000.0 / 5;
    return drawn.rate_right(answers) >= 0.93;
  });
  BOOST_TEST(kept >= 4);
  BOOST_TEST(accepted > 0.3);
}

BOOST_AUTO_TEST_CASE(confidence_that_no_label_judged_follows_the_members_agreement) {
  const auto confidence = [](double spread) {
    Random random(10);
    Drawn drawn = clusters(random, in_turn(400, 10), 10, spread);
    drawn.label(sequence(10));
    return arma::mean(confidences_of(assessed(drawn.problem, "auto").probabilities));
  };
  BOOST_TEST(confidence(0.5) < 0.6);
  BOOST_TEST(confidence(5) > 0.9);
}

BOOST_AUTO_TEST_CASE(a_page_gives_one_recall_for_a_class_or_none) {
  Random random(11);
  const Dataset shifted{two_batches(random).problem};
  const std::string page = fit_report_html(shifted, assessed(shifted.problem));
  BOOST_TEST(
      (says(page, "is not known") && !says(page, "Recall") && !says(page, "held-out labels, in")));

  // Under weights, the matrix's diagonal is the table's recall.
  Drawn drawn = two_gaussians(random, 1000, 2, 0.5, 80);
  drawn.problem.suggested = sequence(1000) < 80;
  const Fit fit = assessed(drawn.problem);
  const long recall = std::lround(100 * fit.summary.assessment->classes[0].recall->value);
  std::string text = describe(Dataset{drawn.problem}, fit);
  std::erase(text, ' ');
  BOOST_TEST(says(text, fmt::format("\n0{}{}\n", recall, 100 - recall).c_str()), text);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
