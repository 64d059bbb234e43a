// What a fit says of itself, against the truth, over seeded draws.

#include <semisup/advice.hpp>
#include <semisup/model_file.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/predictions.hpp>

#include "assessment/draws.hpp"
#include "support/checks.hpp"

namespace semisup::testing {

BOOST_AUTO_TEST_SUITE(coverage)

BOOST_AUTO_TEST_CASE(with_random_labels) {
  double width = 0;
  const std::size_t covered = count_of_draws(100, [&](Random& random) {
    const Drawn drawn = two_gaussians(random, 1000, 1.7, 0.35, 50);
    const Fit fit = assessed(drawn.problem);
    const Estimate accuracy = *fit.summary.assessment->accuracy;
    width += (accuracy.high - accuracy.low) / 100;
    return covers(accuracy, drawn.accuracy_of(fit));
  });
  BOOST_TEST(covered >= 85);
  BOOST_TEST(width < 0.24);
}

BOOST_AUTO_TEST_CASE(with_equally_many_labels_of_unequal_classes) {
  std::size_t shares = 0;
  const std::size_t covered = count_of_draws(50, [&](Random& random) {
    Drawn drawn = two_gaussians(random, 1000, 2, 0.15, 0);
    const auto first_ten = [&](std::size_t k) {
      std::vector<arma::uword> rows;
      for (std::size_t row = 0; rows.size() < 10; ++row) {
        if (drawn.truth[row] == k) rows.push_back(row);
      }
      return arma::uvec(rows);
    };
    drawn.label(arma::join_cols(first_ten(0), first_ten(1)));
    const Fit fit = assessed(drawn.problem);
    const std::optional<Estimate>& share = fit.summary.assessment->classes[1].share;
    shares += covers(share, drawn.truth.counts()[1] / 1000.0) && share->value < 0.4 ? 1 : 0;
    return covers(fit.summary.assessment->accuracy, drawn.accuracy_of(fit));
  });
  BOOST_TEST(covered >= 42);
  BOOST_TEST(shares >= 38);
}

BOOST_AUTO_TEST_CASE(with_repeated_subjects) {
  const auto covered = [](bool told) {
    return count_of_draws(10, [&](Random& random) {
      Drawn subjects = two_gaussians(random, 40, 0.5, 0.5, 14);
      const arma::uvec subject_of = sequence(320) / 8;
      Drawn drawn{subjects.problem.select(subject_of), subjects.truth.select(subject_of)};
      drawn.problem.features =
          arma::mat(drawn.problem.features.dense() + 0.05 * random.normal(3, 320));
      if (told) drawn.problem.groups = subject_of;
      const Fit fit = assessed(drawn.problem, "auto");
      return covers(fit.summary.assessment->accuracy, drawn.accuracy_of(fit));
    });
  };
  BOOST_TEST(covered(true) >= 8);
  BOOST_TEST(covered(false) >= 6);  // as near-copies
}

BOOST_AUTO_TEST_CASE(with_copies_of_the_labeled_rows) {
  BOOST_TEST(count_of_draws(10, [](Random& random) {
               const Drawn once = two_gaussians(random, 300, 0, 0.5, 30);
               const arma::uvec rows = arma::join_cols(sequence(300), sequence(30));
               const Drawn drawn{once.problem.select(rows), once.truth.select(rows)};
               const Fit fit = assessed(drawn.problem, "auto");
               return covers(fit.summary.assessment->accuracy, drawn.accuracy_of(fit));
             }) >= 8);
}

BOOST_AUTO_TEST_CASE(after_suggested_labels) {
  double error = 0;
  const std::size_t covered = count_of_draws(20, [&](Random& random) {
    Drawn drawn = two_gaussians(random, 1000, 3, 0.5, 6);
    for (int round = 0; round < 3; ++round) {
      arma::uvec rows = drawn.problem.labels.labeled_rows();
      for (const Suggestion& pick : suggest(drawn.problem, assessed(drawn.problem), 20)) {
        rows = arma::join_cols(rows, arma::uvec{pick.row});
      }
      drawn.label(rows);
    }
    const Fit fit = assessed(drawn.problem);
    error += std::abs(fit.summary.assessment->accuracy->value - drawn.accuracy_of(fit)) / 20;
    return covers(fit.summary.assessment->accuracy, drawn.accuracy_of(fit));
  });
  BOOST_TEST(covered >= 16);
  BOOST_TEST(error < 0.05);
}

BOOST_AUTO_TEST_CASE(noise_does_not_beat_guessing) {
  const auto said_to_beat = [](double gap) {
    return count_of_draws(50, [&](Random& random) {
      return assessed(two_gaussians(random, 200, gap, 0.5, 60).problem)
          .summary.assessment->beats_guessing;
    });
  };
  BOOST_TEST(said_to_beat(0) <= 5);
  BOOST_TEST(said_to_beat(2) == 50);
}

BOOST_AUTO_TEST_CASE(a_rare_class_shows_in_its_recall) {
  double suspected = 0;
  const std::size_t covered = count_of_draws(20, [&](Random& random) {
    const Drawn drawn = two_gaussians(random, 3000, 1, 0.03, 300);
    const Fit fit = assessed(drawn.problem);
    const Assessment& assessment = *fit.summary.assessment;
    BOOST_TEST(std::abs(*assessment.guessing - 0.97) < 0.04);
    suspected += suspects(drawn.problem, fit, *make_learner("logistic")).size() / 20.0;
    return covers(assessment.classes[1].recall, drawn.accuracy_of(fit, 1)) &&
           assessment.classes[1].recall->high < 0.6;
  });
  BOOST_TEST(covered >= 16);
  BOOST_TEST(suspected < 1);
}

BOOST_AUTO_TEST_CASE(a_promised_precision_is_kept_and_saved) {
  double accepted = 0;
  const std::size_t kept = count_of_draws(30, [&](Random& random) {
    const Drawn drawn = two_gaussians(random, 2000, 2.5, 0.5, 300);
    const Fit fit = assessed(drawn.problem, "logistic", 0.95);
    const Predictions answers = decide(fit, drawn.problem.labels);
    const double inferred = std::ranges::count(answers.status, Status::inferred);
    BOOST_TEST(inferred / 1700 == fit.summary.assessment->accepted->share);
    accepted += inferred / 1700 / 30;

    const ModelPtr saved = decode_model(encode_model({fit.model})).model;
    const Features open = drawn.problem.features.select(drawn.problem.labels.unlabeled_rows());
    BOOST_TEST(std::ranges::count(predict(*saved, open).status, Status::inferred) == inferred);
    return drawn.rate_right(answers) >= 0.95;
  });
  BOOST_TEST(kept >= 27);
  BOOST_TEST(accepted > 0.4);
}

BOOST_AUTO_TEST_CASE(too_few_labels_promise_nothing) {
  Random random(1);
  const Drawn drawn = two_gaussians(random, 300, 6, 0.5, 20);
  const Fit fit = assessed(drawn.problem, "logistic", 0.95);
  BOOST_TEST(!fit.summary.assessment->accepted->threshold);
  BOOST_TEST(fit.summary.warnings.at(0).text().ends_with("more, drawn at random, might"));
  BOOST_TEST(std::ranges::count(decide(fit, drawn.problem.labels).predicted, unlabeled) == 280);
  const ModelPtr saved = decode_model(encode_model({fit.model})).model;
  BOOST_TEST(std::ranges::count(predict(*saved, drawn.problem.features).status, Status::inferred) ==
             0);
}

BOOST_AUTO_TEST_CASE(every_method_can_be_assessed) {
  Random random(2);
  Drawn drawn = two_gaussians(random, 80, 8, 0.5, 16);
  // The classes differ in their features' proportions too, which is all that naive Bayes sees.
  arma::mat samples = drawn.problem.features.dense() + 4;
  samples.row(1) += 16 - samples.row(0);
  drawn.problem.features = samples;
  // The middle class has no label.
  std::vector<Label> labels(80);
  for (std::size_t row = 0; row < 16; ++row) labels[row] = 2 * *drawn.truth[row];
  for (const std::string& name : method_names()) {
    const Fit fit = assessed(drawn.problem.with_labels(labels), name.c_str());
    const Assessment& assessment = *fit.summary.assessment;
    BOOST_TEST((assessment.accuracy->value > 0.7 && assessment.beats_guessing), name);
    BOOST_TEST((!assessment.classes.at(1).recall && assessment.classes.at(2).auc->value > 0.9),
               name);
    BOOST_TEST(assessment.gain.has_value() == static_cast<bool>(make_learner(name)->counterpart()),
               name);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
