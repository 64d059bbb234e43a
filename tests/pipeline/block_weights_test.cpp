// Texts beside numbers, each of which may or may not tell the classes.

#include <boost/test/data/test_case.hpp>
#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "learners/meta/block_weights.hpp"
#include "model/kinds.hpp"
#include "numeric/view.hpp"
#include "support/checks.hpp"
#include "validation/folds.hpp"

namespace semisup::testing {
namespace {

/// Three classes, with four numbers and a text on one of three topics. The numbers' means are
/// `apart`, and the topic is the class in the share `on_topic` of the rows, and else random.
Problem numbers_and_text(double apart, double on_topic, std::uint64_t seed) {
  Random random(seed);
  arma::mat samples(34, 240);
  samples.head_rows(4) = random.normal(4, 240);
  std::vector<Label> truth(240);
  for (std::size_t row = 0; row < 240; ++row) {
    truth[row] = row % 3;
    samples(row % 3, row) += apart;
    const std::size_t topic = random.uniform() < on_topic ? row % 3 : random.below(3);
    for (const std::size_t word : random.sample(10, 7)) samples(4 + 10 * topic + word, row) = 0.8;
  }
  Problem problem{arma::sp_mat(samples), truth};
  problem.columns = {{"numbers", ColumnKind::number, 0, 4}, {"text", ColumnKind::text, 4, 30}};
  return problem;
}

Problem with_first(std::size_t count, const Problem& truth) {
  return truth.with_labels(truth.labels.keep(sequence(count)));
}

/// Of the numbers and of the text.
arma::vec block_weights_of(const Problem& truth, std::size_t labels = 60) {
  arma::vec weights(2);
  for (const ColumnSpan& column : with_blocks_weighted(with_first(labels, truth), {}).columns)
    weights[column.name == "text" ? 1 : 0] = column.weight;
  return weights;
}

const std::vector<std::string> misled_by_text{"em", "spreading", "poisson",
                                              "spreading,represent=(pca:dimensions=3)"};

}  // namespace

BOOST_AUTO_TEST_SUITE(block_weights)

BOOST_AUTO_TEST_CASE(a_block_counts_as_far_as_it_predicts) {
  BOOST_TEST(distance(block_weights_of(numbers_and_text(5, 0, 1)), arma::vec{1, 0}) == 0);
  BOOST_TEST(distance(block_weights_of(numbers_and_text(0, 1, 1)), arma::vec{0, 1}) == 0);
  BOOST_TEST(distance(block_weights_of(numbers_and_text(5, 1, 1)), arma::vec{1, 1}) == 0);
  BOOST_TEST(distance(block_weights_of(numbers_and_text(0, 0, 1)), arma::vec{1, 1}) == 0);
  const double partly = block_weights_of(numbers_and_text(5, 0.6, 1))[1];
  BOOST_TEST((partly > 0 && partly < 1));
}

BOOST_DATA_TEST_CASE(an_unrelated_text_changes_nothing, misled_by_text, spec) {
  const Problem truth = numbers_and_text(5, 0, 2);
  const Problem problem = with_first(15, truth);
  const Fit fit = make_learner("pipeline:method=" + spec)->fit(problem);
  BOOST_TEST(accuracy(fit.probabilities, truth.labels) > 0.95);
  const arma::sp_mat numbers = problem.features.sparse().head_rows(4);
  const Fit without =
      make_learner("pipeline:scale=standard,method=" + spec)->fit(problem.with_features(numbers));
  BOOST_TEST(distance(fit.probabilities, without.probabilities) < 1e-9);

  const Problem fresh = numbers_and_text(5, 0, 3);
  const arma::mat answers = load_model(to_record(*fit.model))->predict(fresh.features);
  BOOST_TEST(distance(answers, fit.model->predict(fresh.features)) == 0);
  BOOST_TEST(accuracy(answers, fresh.labels) > 0.95);
}

BOOST_AUTO_TEST_CASE(a_saved_model_repeats_a_partial_weight_and_keeps_gaps) {
  Problem problem = with_first(60, numbers_and_text(5, 0.6, 1));
  arma::mat samples(problem.features.sparse());
  samples(0, 100) = arma::datum::nan;
  problem.features = samples;
  const Fit fit = make_learner("pipeline:method=em")->fit(problem);
  BOOST_TEST(std::ranges::any_of(fit.summary.notes, [](const std::string& note) {
    return note.starts_with("the column 'text' has the weight 0.");
  }));
  BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(samples), fit.probabilities) <
             1e-9);
}

BOOST_AUTO_TEST_CASE(a_held_out_answer_is_that_of_a_fit_which_never_saw_the_label) {
  // With two labels a class, only all of them together can show that the text is unrelated.
  const Problem problem = with_first(6, numbers_and_text(12, 0, 4));
  BOOST_REQUIRE(block_weights_of(problem, 6)[1] == 0);
  const Context shared;
  const LearnerPtr plain = make_learner("pipeline:method=logistic");
  const Fit fit = make_learner("pipeline:method=logistic,assess=true")->fit(problem, shared);
  const Problem prepared =
      problem.with_features(fit.model_as<PipelineModel>().transform(problem.features));
  for (const Fold& fold : problem_folds(prepared, 10, shared.seed)) {
    const Fit blind = plain->fit(problem.with_labels(fold.training));
    BOOST_TEST(distance(fit.held_out.cols(fold.held_out), blind.probabilities.cols(fold.held_out)) <
               1e-9);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
