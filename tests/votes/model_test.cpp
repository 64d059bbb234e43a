#include "crowds.hpp"
#include "data/cast_votes.hpp"
#include "learners/votes/dependence.hpp"
#include "learners/votes/vote_em.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// Dawid and Skene's equations 2.3 to 2.5, from the majority's shares, as they stand in the paper.
arma::mat textbook_dawid_skene(const std::vector<Labels>& sources, std::size_t classes) {
  const std::size_t rows = sources[0].rows();
  arma::mat posteriors(classes, rows);
  for (const Labels& source : sources) {
    for (const std::size_t i : source.labeled_rows()) ++posteriors(*source[i], i);
  }
  for (int step = 0; step < 200; ++step) {
    posteriors = arma::normalise(posteriors, 1);
    arma::mat next = arma::repmat(arma::mean(posteriors, 1), 1, rows);
    for (const Labels& source : sources) {
      arma::mat rates(classes, classes);
      for (const std::size_t i : source.labeled_rows()) rates.col(*source[i]) += posteriors.col(i);
      rates = arma::normalise(rates, 1, 1);
      for (const std::size_t i : source.labeled_rows()) next.col(i) %= rates.col(*source[i]);
    }
    posteriors = next;
  }
  return arma::normalise(posteriors, 1);
}

VoteEm::Result em_on(const Problem& problem, VoteEm::Safeguards safeguards = {}) {
  const Context context;
  Summary summary;
  return VoteEm(problem, safeguards, context, summary).fit(problem.labels).first;
}

double accuracy_of_auto(const Problem& problem, const Labels& truth) {
  const arma::uvec rows = problem.labels.unlabeled_rows();
  const Fit fit = Auto().fit(problem, {.answers_only = true});
  return accuracy(fit.probabilities.cols(rows), truth.select(rows));
}

Problem three_blobs(std::size_t rows) {
  return generate("gaussians", {.rows = rows, .dimensions = 4, .classes = 3, .seed = 1});
}

}  // namespace

BOOST_AUTO_TEST_CASE(without_features_or_priors_it_is_dawid_and_skenes_fit) {
  Crowd crowd(400, 3, 1);
  for (const double share : {0.7, 0.6, 0.5, 0.4, 0.6}) crowd.add(0.85 * crowd.knowing(share));
  const VoteEm::Result fitted =
      em_on(crowd.problem(), {.prior_votes = 1e-9, .tempers_copies = false, .tolerance = 1e-9});
  BOOST_TEST(distance(fitted.probabilities, textbook_dawid_skene(crowd.sources, 3)) < 1e-5);
}

BOOST_AUTO_TEST_CASE(known_confusion_matrices_are_recovered_without_a_label) {
  const std::vector<arma::mat> confusions{{{0.9, 0.05, 0.05}, {0.4, 0.5, 0.1}, {0.1, 0.1, 0.8}},
                                          {{0.6, 0.2, 0.2}, {0.1, 0.8, 0.1}, {0.0, 0.4, 0.6}},
                                          {{0.7, 0.0, 0.3}, {0.1, 0.7, 0.2}, {0.2, 0.1, 0.7}},
                                          {{0.8, 0.1, 0.1}, {0.1, 0.8, 0.1}, {0.1, 0.1, 0.8}},
                                          {{0.2, 0.3, 0.5}, {0.2, 0.3, 0.5}, {0.2, 0.3, 0.5}}};
  Crowd crowd(9000, 3, 2);
  for (const arma::mat& confusion : confusions) crowd.add(confusion);
  const Problem problem = crowd.problem();
  const arma::mat ratios = em_on(problem).tables.ratios;
  const arma::mat habits = arma::normalise(vote_totals(problem.votes), 1);
  for (std::size_t s = 0; s < confusions.size(); ++s) {
    const arma::mat rates = ratios.cols(3 * s, 3 * s + 2).eval().each_row() % habits.col(s).t();
    BOOST_TEST(distance(rates, confusions[s]) < 0.04, "source " << s);
  }
}

BOOST_AUTO_TEST_CASE(a_source_of_pure_noise_costs_under_half_a_point) {
  Crowd crowd(3000, 3, 3);
  for (const double share : {0.7, 0.5, 0.5}) crowd.add(crowd.knowing(share));
  const double without = accuracy_of_auto(crowd.problem(), crowd.truth);
  crowd.add(crowd.knowing(0));
  BOOST_TEST(accuracy_of_auto(crowd.problem(), crowd.truth) > without - 0.005);

  const Problem blobs = three_blobs(600);
  Crowd noise(blobs.labels, 4);
  noise.add(noise.knowing(0));
  Problem problem = noise.problem(60, blobs.features);
  const double with_noise = accuracy_of_auto(problem, blobs.labels);
  problem.votes = {};
  BOOST_TEST(with_noise > accuracy_of_auto(problem, blobs.labels) - 0.005);
}

BOOST_AUTO_TEST_CASE(near_copies_of_a_poor_source_do_not_outvote_good_ones) {
  Crowd crowd(1500, 3, 5);
  for (int s = 0; s < 3; ++s) crowd.add(crowd.knowing(0.65));
  const Labels poor = crowd.guess(crowd.knowing(0.4), crowd.truth);
  for (int s = 0; s < 5; ++s) crowd.sources.push_back(crowd.guess(crowd.knowing(0.92), poor));
  const arma::vec shares = independent_shares(crowd.problem().votes);
  BOOST_TEST((shares.head(3).min() > 0.9 && shares.tail(5).max() < 0.4));
  BOOST_TEST(accuracy(textbook_dawid_skene(crowd.sources, 3), crowd.truth) < 0.65);
  BOOST_TEST(accuracy_of_auto(crowd.problem(), crowd.truth) > 0.83);
}

BOOST_AUTO_TEST_CASE(rules_speak_by_firing_and_for_a_class_without_one_by_silence) {
  Crowd crowd(1000, 2, 6);
  for (int s = 0; s < 4; ++s) crowd.add({{0, 0.03}, {0, 0.5}});
  BOOST_TEST(accuracy_of_auto(crowd.problem(10), crowd.truth) > 0.88);
  for (int s = 0; s < 4; ++s) crowd.add({{0.5, 0}, {0.03, 0}});
  BOOST_TEST(accuracy_of_auto(crowd.problem(), crowd.truth) > 0.92);
}

BOOST_AUTO_TEST_CASE(features_mend_one_source_and_useless_ones_do_no_harm) {
  const Problem blobs = three_blobs(900);
  Crowd crowd(blobs.labels, 7);
  crowd.add(crowd.knowing(0.55));
  const double alone = accuracy_of_auto(crowd.problem(), crowd.truth);
  BOOST_TEST(accuracy_of_auto(crowd.problem(0, blobs.features), crowd.truth) > alone + 0.1);
  const Features noise = Random(1, "noise").normal(4, 900);
  BOOST_TEST(accuracy_of_auto(crowd.problem(0, noise), crowd.truth) > alone - 0.005);
}

BOOST_AUTO_TEST_CASE(true_labels_overrule_a_source_that_swaps_two_classes) {
  Crowd crowd(900, 3, 8);
  crowd.add({{0.05, 0.9, 0.05}, {0.9, 0.05, 0.05}, {0.05, 0.05, 0.9}});
  BOOST_TEST(accuracy_of_auto(crowd.problem(), crowd.truth) < 0.4);
  BOOST_TEST(accuracy_of_auto(crowd.problem(60), crowd.truth) > 0.85);
}

BOOST_AUTO_TEST_CASE(a_sure_probability_outweighs_a_doubtful_one) {
  Crowd crowd(2000, 2, 9);
  crowd.add(crowd.knowing(0.5));
  crowd.add(crowd.knowing(0.5));
  // The third source is right on the rows where it is sure, and tosses a coin on the others.
  const Labels coin = crowd.guess(crowd.knowing(0), crowd.truth);
  arma::mat third(2, 2000);
  for (std::size_t row = 0; row < 2000; ++row) {
    const bool sure = row < 1000;
    third.col(row).fill(sure ? 0.02 : 0.45);
    third(*(sure ? crowd.truth : coin)[row], row) = sure ? 0.98 : 0.55;
  }
  Problem problem = crowd.problem();
  problem.votes = {arma::join_cols(problem.votes.cast(), arma::sp_mat(third)), {"a", "b", "c"}};
  const arma::uvec sure = arma::regspace<arma::uvec>(0, 999);
  BOOST_TEST(accuracy(Auto().fit(problem).probabilities.cols(sure), crowd.truth.select(sure)) >
             0.98);
}

BOOST_AUTO_TEST_CASE(a_thousand_sparse_sources_take_room_only_for_their_votes) {
  constexpr std::size_t classes = 40;
  constexpr std::size_t rows = 2000;
  Random random(1, "sparse");
  const Crowd crowd(rows, classes, 10);
  arma::umat places(2, 5 * rows);
  for (std::size_t at = 0; at < places.n_cols; ++at) {
    const std::size_t source = 200 * (at % 5) + random.below(200);
    const std::size_t vote = random.below(4) > 0 ? *crowd.truth[at / 5] : random.below(classes);
    places.col(at) = arma::uvec{source * classes + vote, at / 5};
  }
  const Problem problem{.labels = crowd.truth.keep({}),
                        .votes = {arma::sp_mat(places, arma::ones(5 * rows), 1000 * classes, rows),
                                  std::vector<std::string>(1000, "worker")}};
  const VoteEm::Result fitted = em_on(problem);
  BOOST_TEST(fitted.tables.ratios.n_cols <= 5 * rows);
  BOOST_TEST(accuracy(fitted.probabilities, crowd.truth) > 0.96);
}

BOOST_AUTO_TEST_CASE(only_true_labels_give_an_accuracy) {
  Crowd crowd(2000, 3, 11);
  for (const double share : {0.85, 0.4, 0.55, 0.7, 0.6}) crowd.add(0.8 * crowd.knowing(share));
  const Assessment bare = Pipeline().fit(crowd.problem()).summary.assessment.value();
  BOOST_TEST((!bare.accuracy && !bare.votes.at(0).accuracy));
  BOOST_TEST(bare.withheld.find("audit") != std::string::npos);
  BOOST_TEST(std::abs(bare.votes[1].coverage - 0.8) < 0.03);
  BOOST_TEST(std::abs(bare.votes[1].agreement - 0.6) < 0.04);

  const Fit fit = Pipeline().fit(crowd.problem(400));
  const Assessment& checked = fit.summary.assessment.value();
  BOOST_TEST(std::abs(checked.accuracy.value().value - accuracy(fit.probabilities, crowd.truth)) <
             0.04);
  const Estimate first = checked.votes[0].accuracy.value();
  BOOST_TEST((std::abs(first.value - 0.9) < 0.04 && first.high - first.low < 0.07));
}

BOOST_AUTO_TEST_CASE(suggestions_are_of_rows_whose_votes_the_features_dispute) {
  const Problem blobs = three_blobs(600);
  Crowd crowd(blobs.labels, 12);
  crowd.add(crowd.knowing(0.65));
  const Problem problem = crowd.problem(0, blobs.features);
  std::size_t wrong = 0;
  for (const Suggestion& pick :
       suggest(problem, Pipeline().fit(problem, {.answers_only = true}), 20))
    wrong += crowd.sources[0][pick.row] == crowd.truth[pick.row] ? 0 : 1;
  BOOST_TEST(wrong >= 12U);
}

BOOST_AUTO_TEST_CASE(answers_depend_on_neither_threads_nor_the_wish_for_a_model) {
  const Problem blobs = three_blobs(150);
  Crowd crowd(blobs.labels, 13);
  for (const double share : {0.6, 0.4}) crowd.add(crowd.knowing(share));
  Problem problem = crowd.problem(15, blobs.features);
  problem.weights = arma::ones(150);
  problem.weights[problem.labels.unlabeled_rows()[0]] = 0;
  problem.shares = {0.3, 0.3, 0.4};
  BOOST_TEST(
      distance(Pipeline().fit(problem, {.threads = 2}).probabilities,
               Pipeline().fit(problem, {.threads = 1, .answers_only = true}).probabilities) == 0);
}

BOOST_AUTO_TEST_CASE(rows_beyond_the_sample_are_answered_with_their_votes) {
  Crowd crowd(600, 3, 14);
  for (int s = 0; s < 3; ++s) crowd.add(crowd.knowing(0.8));
  const Problem problem = crowd.problem(0, Random(1, "noise").normal(2, 600));
  BOOST_TEST(accuracy(Auto({.max_unlabeled = 200}).fit(problem).probabilities, crowd.truth) > 0.9);
}

BOOST_AUTO_TEST_CASE(what_cannot_use_votes_is_refused_with_the_reason) {
  const Problem blobs = three_blobs(60);
  Crowd crowd(blobs.labels, 15);
  crowd.add(crowd.knowing(0.8));
  Problem problem = crowd.problem(20, blobs.features);
  for (const std::string& name : method_names()) {
    if (name == "auto" || name == "pipeline") continue;
    BOOST_TEST(fails_with([&] { make_learner(name)->fit(problem); }, "would ignore the votes"),
               name);
  }
  BOOST_TEST(fails_with([&] { Auto().fit(problem.with_labels(Labels{0, 1})); }, "there are"));
  problem.rest = true;
  BOOST_TEST(fails_with([&] { Pipeline().fit(problem); }, "cannot go with"));
}

}  // namespace semisup::testing
