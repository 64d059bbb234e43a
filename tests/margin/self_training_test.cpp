#include <semisup/self_training.hpp>

#include "margin/problems.hpp"

namespace semisup::testing {
namespace {

/// Gives row i of n the probability i / (n − 1) of class 1, and keeps the labels that it is shown.
class RampLearner final : public Learner {
 public:
  std::string spec() const override { return "ramp"; }

  mutable std::vector<Labels> shown;
  mutable arma::vec last_weights;
  arma::uvec unreached;

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override {
    shown.push_back(problem.labels);
    last_weights = problem.weights;
    Fit fit = Logistic().fit(problem, context);
    fit.probabilities.row(1) = arma::linspace<arma::rowvec>(0, 1, problem.labels.rows());
    fit.probabilities.row(0) = 1 - fit.probabilities.row(1);
    fit.unreached = unreached;
    return fit;
  }
};

/// What the base is shown in each round on 14 rows, of which the ends are labeled.
std::vector<std::string> rounds_of(SelfTrainingOptions options, const arma::uvec& unreached = {}) {
  const auto ramp = std::make_shared<RampLearner>();
  ramp->unreached = unreached;
  options.base = ramp;
  std::vector<Label> labels(14);
  labels.front() = 0;
  labels.back() = 1;
  SelfTraining(options).fit({arma::mat(arma::linspace<arma::rowvec>(0, 1, 14)), labels});
  std::vector<std::string> rounds;
  for (const Labels& shown : ramp->shown) {
    std::string& text = rounds.emplace_back(14, '.');
    for (const std::size_t row : shown.labeled_rows()) text[row] = shown[row] == 0 ? 'A' : 'B';
  }
  return rounds;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(self_training)

using Rounds = std::vector<std::string>;

BOOST_AUTO_TEST_CASE(a_threshold_takes_every_row_above_it) {
  BOOST_TEST(rounds_of({.threshold = 0.75, .guard = false}) ==
             (Rounds{"A............B", "AAAA......BBBB"}));
}

BOOST_AUTO_TEST_CASE(each_class_takes_its_surest_rows_first) {
  BOOST_TEST(rounds_of({.per_round = 4, .guard = false}) ==
             (Rounds{"A............B", "AAAAA....BBBBB", "AAAAAAABBBBBBB"}));
}

BOOST_AUTO_TEST_CASE(the_guard_stops_at_two_thirds) {
  BOOST_TEST(rounds_of({.per_round = 3}) ==
             (Rounds{"A............B", "AAAA......BBBB", "AAAAA....BBBBB"}));
  BOOST_TEST(rounds_of({}).size() == 5);
}

BOOST_AUTO_TEST_CASE(a_pseudo_label_scales_its_rows_weight) {
  const auto ramp = std::make_shared<RampLearner>();
  const Problem problem{.features = arma::mat{{0, 1, 2, 3, 4}},
                        .labels = {0, unlabeled, unlabeled, unlabeled, 1},
                        .weights = {2, 3, 5, 1, 1}};
  SelfTraining({.base = ramp, .threshold = 0.7, .guard = false, .weight = 0.5}).fit(problem);
  BOOST_TEST(distance(ramp->last_weights, arma::vec{2, 1.5, 5, 0.5, 1}) == 0);
}

BOOST_AUTO_TEST_CASE(unreached_rows_stay_unlabeled) {
  BOOST_TEST(rounds_of({.guard = false}, {1, 7}).back() == "A.AAAAA.BBBBBB");
}

BOOST_AUTO_TEST_CASE(no_weight_gives_the_base) {
  const Trial trial = blobs_trial();
  BOOST_TEST(distance(trial.fit("self-training:base=(svm:kernel=rbf),weight=0").probabilities,
                      trial.fit("svm:kernel=rbf").probabilities) == 0);
}

BOOST_AUTO_TEST_CASE(the_summary_tells_how_it_ended) {
  const Trial trial = blobs_trial();
  const Summary cut = trial.fit("self-training:per-round=2,max-iterations=3").summary;
  BOOST_TEST(!cut.converged);
  BOOST_TEST(cut.iterations == 3);
  BOOST_TEST(cut.figures.at("pseudo-labels") == 18);

  const Summary whole = trial.fit("self-training:guard=false").summary;
  BOOST_TEST(whole.converged);
  BOOST_TEST(whole.figures.at("pseudo-labels") == 81);
  BOOST_TEST(whole.notes.empty());
}

BOOST_AUTO_TEST_CASE(around_a_graph_learner_labels_spread_from_both_ends) {
  // On a path P(B) is linear between the labels, so each round takes a fifth from each end of
  // what is left. No features are needed.
  arma::sp_mat path(22, 22);
  path.diag(1).ones();
  std::vector<Label> labels(22);
  labels.front() = 0;
  labels.back() = 1;
  const Fit fit =
      make_learner("self-training:base=(harmonic:class-mass=off),threshold=0.79,guard=false")
          ->fit({{}, labels, Graph(path + path.t())});
  // The gap of 21 edges shrinks to 13, 9, 7, 5 and 3.
  BOOST_TEST(fit.summary.iterations == 5);
  BOOST_TEST(std::abs(fit.probabilities(1, 10) - 1.0 / 3) < 1e-4);
}

BOOST_AUTO_TEST_CASE(no_class_swallows_the_digits) {
  double gain = 0;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Trial trial = digits_trial(3, seed);
    const arma::mat probabilities = trial.fit("self-training").probabilities;
    const arma::urowvec sizes =
        arma::hist(arma::index_max(probabilities, 0), arma::regspace<arma::uvec>(0, 9));
    BOOST_TEST(sizes.max() < 0.17 * probabilities.n_cols);
    gain += accuracy(probabilities, trial.truth) - trial.score("logistic");
  }
  BOOST_TEST(gain > 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
