// How `auto` treats its candidates: what reaches them, when they are skipped, and what they pass
// on.

#include <semisup/generate.hpp>
#include <semisup/logistic.hpp>

#include "core/random.hpp"
#include "data/targets.hpp"
#include "learners/automatic/blend.hpp"
#include "learners/automatic/refinement.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// Logistic regression, after which `change` may do what it likes.
class Altered final : public Learner {
 public:
  using Change = std::function<void(const Problem&, Fit&)>;
  explicit Altered(Change change) : change_(std::move(change)) {}
  std::string spec() const override { return "altered"; }

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override {
    Fit fit = Logistic().fit(problem, context);
    change_(problem, fit);
    return fit;
  }

  Change change_;
};

CandidateSpec altered(std::string name, Altered::Change change, ViewKind view = ViewKind::given) {
  return {std::move(name), Family::mixture, view, std::make_shared<Altered>(std::move(change)), 1};
}

const CandidateSpec unaltered = altered("plain", [](const Problem&, Fit&) {});

Problem blended_problem() { return generate("gaussians", {.rows = 200, .labels_per_class = 16}); }

Fit blend_of(const std::vector<CandidateSpec>& specs, const Problem& problem = blended_problem(),
             const AutoOptions& options = {}) {
  return blend(cross_validate(specs, problem, options, {.threads = 1}), problem, options);
}

std::vector<std::string> names_for(std::vector<ColumnSpan> columns, AutoPart without = {}) {
  const Problem problem{.features = Random(1).normal(6, 4),
                        .labels = {0, 1, 0, unlabeled},
                        .columns = std::move(columns)};
  std::vector<std::string> names;
  for (const CandidateSpec& spec : candidates_for(problem, without)) names.push_back(spec.name());
  return names;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(candidates)

BOOST_AUTO_TEST_CASE(a_members_warning_is_passed_on_with_its_name) {
  const auto warn = [](const Problem&, Fit& fit) { fit.summary.warnings = {"low recall"}; };
  const Fit fit = blend_of({unaltered, altered("worried", warn), altered("also worried", warn)});
  BOOST_TEST(fit.summary.warnings == Remarks{"worried: low recall"});
}

BOOST_AUTO_TEST_CASE(iterations_that_are_cut_short_on_purpose_give_no_warning) {
  const LearnerPtr hasty = make_learner("logistic:max-iterations=1");
  BOOST_TEST(!hasty->fit(blended_problem()).summary.warnings.empty());
  const Fit fit = blend_of({{"hasty", Family::linear, ViewKind::given, hasty, 1}});
  BOOST_TEST(fit.summary.warnings.empty());
}

BOOST_AUTO_TEST_CASE(a_numerical_failure_costs_only_its_candidate) {
  for (const int failing_fit : {1, 3}) {
    int fits = 0;
    const CandidateSpec brittle = altered("brittle", [&](const Problem&, Fit&) {
      if (++fits == failing_fit) throw NumericalError("no factor");
    });
    const Fit fit = blend_of({brittle, unaltered});
    BOOST_TEST(distance(fit.probabilities, blend_of({unaltered}).probabilities) == 0);
    BOOST_TEST(fit.candidates.back().skipped == "no factor");
    fits = 0;
    BOOST_TEST(fails_with([&] { blend_of({brittle}); }, "no factor"));
  }
}

BOOST_AUTO_TEST_CASE(a_hopeless_candidate_is_judged_on_every_fold_and_gets_no_weight) {
  int fits = 0;
  const CandidateSpec wrong = altered("wrong", [&](const Problem&, Fit& fit) {
    ++fits;
    fit.probabilities = arma::shift(fit.probabilities, 1);
  });
  const Fit fit = blend_of({unaltered, wrong});
  BOOST_TEST(fits == 5);
  BOOST_TEST(winners(fit.probabilities) == winners(blend_of({unaltered}).probabilities));
}

BOOST_AUTO_TEST_CASE(a_stored_spec_may_leave_out_racing) {
  BOOST_TEST(make_learner("auto:without=racing")->spec() == make_learner("auto")->spec());
}

BOOST_AUTO_TEST_CASE(weights_groups_shares_and_columns_reach_every_fit) {
  Problem problem = blended_problem();
  const std::size_t d = problem.features.dimensions();
  problem.weights = arma::linspace(1, 2, 200);
  problem.groups = arma::regspace<arma::uvec>(0, 199) / 2;
  problem.shares = arma::normalise(arma::linspace(1, 2, problem.labels.classes()), 1);
  problem.columns = {{"size", ColumnKind::number, 0, d}};
  int fits = 0;
  const auto check = [&](const Problem& inner, Fit&) {
    ++fits;
    BOOST_TEST(distance(inner.weights, problem.weights) == 0);
    BOOST_TEST(arma::all(inner.groups == problem.groups));
    BOOST_TEST(distance(inner.shares, problem.shares) < 1e-12);
    BOOST_TEST(inner.columns.at(0).count == inner.features.dimensions());
  };
  blend_of({altered("given", check), altered("viewed", check, ViewKind::whitened)}, problem);
  BOOST_TEST(fits == 10);
}

BOOST_AUTO_TEST_CASE(a_refinement_starts_from_no_held_out_label) {
  // The start knows the labels that it is given, and nothing else. The features are as many as
  // the labels, so a leaked label would be remembered.
  CandidateSpec echo = altered("echo", [](const Problem& problem, Fit& fit) {
    fit.probabilities = arma::normalise(one_hot(problem.labels) + 1e-3, 1);
  });
  echo.starts_refinement = true;
  std::vector<Label> labels(100);
  for (std::size_t row = 0; row < 100; ++row) labels[row] = row % 2;
  const Problem noise{Random(2).normal(100, 100), labels};
  const Fit refined =
      cross_validate({echo, {"refined", Family::gaussian_refinement, ViewKind::given, {}, 1}},
                     noise, {}, {})[1]
          .fit;
  BOOST_TEST(accuracy(refined.probabilities, noise.labels) > 0.95);
  BOOST_TEST(accuracy(refined.held_out, noise.labels) < 0.65);
}

BOOST_AUTO_TEST_CASE(refinement_mends_a_start_that_is_often_wrong) {
  Random random(3);
  arma::mat samples = random.normal(10, 600);
  arma::sp_mat counts(90, 600);
  arma::mat start(3, 600);
  std::vector<Label> truth(600);
  for (std::size_t row = 0; row < 600; ++row) {
    const std::size_t label = row % 3;
    truth[row] = label;
    samples(label, row) += 4;
    for (int word = 0; word < 12; ++word) counts(20 * label + random.below(50), row) += 1;
    start(random.uniform() < 0.5 ? label : random.below(3), row) = 1;
  }
  const Labels labels = Labels(truth).keep({0, 1, 2});
  BOOST_TEST(accuracy(start, truth) < 0.72);
  BOOST_TEST(accuracy(refine_gaussians({samples, labels}, start, {}).probabilities, truth) > 0.97);
  BOOST_TEST(accuracy(refine_multinomials({counts, labels}, start, {}).probabilities, truth) >
             0.97);
  BOOST_TEST(
      fails_with([&] { refine_multinomials({samples, labels}, start, {}); }, "needs counts"));
}

BOOST_AUTO_TEST_CASE(refinement_returns_to_the_labels_from_a_start_that_swaps_two_clusters) {
  arma::mat samples = Random(4).normal(10, 600);
  arma::mat start(3, 600);
  std::vector<Label> truth(600);
  for (std::size_t row = 0; row < 600; ++row) {
    truth[row] = row % 3;
    samples(row % 3, row) += 6;
    start((3 - row % 3) % 3, row) = 1;
  }
  const Fit fit = refine_gaussians({samples, Labels(truth).keep({0, 1, 2})}, start, {});
  BOOST_TEST(accuracy(fit.probabilities, truth) > 0.99);
}

BOOST_AUTO_TEST_CASE(candidates_follow_the_kinds_of_columns) {
  using enum ColumnKind;
  const auto has = [](const std::vector<std::string>& names, const char* name) {
    return std::ranges::count(names, name) == 1;
  };
  const auto words = names_for({{"a", text, 0, 6}});
  BOOST_TEST((has(words, "refined naive-bayes") && !has(words, "kernel-logistic")));
  const auto vectors = names_for({{"a", embedding, 0, 6}});
  BOOST_TEST((has(vectors, "refined em (principal)") && !has(vectors, "refined naive-bayes")));
  const auto both = names_for({{"a", category, 0, 2}, {"b", text, 2, 4}});
  BOOST_TEST((has(both, "kernel-logistic") && has(both, "refined naive-bayes")));
  BOOST_TEST((has(names_for({}), "forest") && !has(names_for({}, AutoPart::forest), "forest")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
