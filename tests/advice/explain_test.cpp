#include <semisup/explanation.hpp>
#include <semisup/model_file.hpp>
#include <semisup/pipeline.hpp>

#include "advice/clumps.hpp"
#include "io/reading.hpp"

namespace semisup::testing {
namespace {

/// P(class 1) = σ(w · x).
class KnownWeights final : public Model {
 public:
  explicit KnownWeights(arma::rowvec weights)
      : Model(weights.n_elem, 2), weights_(std::move(weights)) {}

 private:
  arma::mat do_predict(const Features& features, const Context& /*context*/) const override {
    const arma::rowvec second = 1 / (1 + arma::exp(-weights_ * features.dense()));
    return arma::join_cols(1 - second, second);
  }

  arma::rowvec weights_;
};

Explanation explained(const Dataset& data, const Fit& fit) {
  return explain(*fit.model, data, decide(fit, data.problem.labels), examples_of(data));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(explanation)

BOOST_AUTO_TEST_CASE(a_linear_models_reasons_and_importance_have_a_closed_form) {
  const arma::rowvec weights{0, 2, -1};
  const arma::mat samples{{5, -5, 0, 0}, {1, -1, 1, -1}, {-4, 4, 1, -1}};
  const KnownWeights model(weights);
  const Explanation result = explain(model, {{samples}}, predict(model, samples));
  BOOST_TEST(result.reasons.at(0) == "feature 2 = -4, feature 1 = 1");
  BOOST_TEST(result.reasons.at(3) == "feature 1 = -1");
  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  BOOST_TEST(result.importance.at(0).name == "feature 1");
  BOOST_TEST(result.importance[0].value == (sigmoid(6) - sigmoid(4) + sigmoid(1) - sigmoid(-1)) / 2,
             boost::test_tools::tolerance(1e-12));
  BOOST_TEST(result.importance.at(2).value == 0);
}

BOOST_AUTO_TEST_CASE(among_many_rows_the_screen_finds_the_weightiest_cell) {
  arma::rowvec weights(30);
  weights.head(6) = {2, -2, 1.5, -1.5, 1, -1};
  arma::mat samples = Random(1).normal(30, 1500);
  samples.each_col() -= arma::mean(samples, 1).eval();
  const KnownWeights model(weights);
  const Explanation result = explain(model, {{samples}}, predict(model, samples));
  std::size_t right = 0;
  for (std::size_t row = 0; row < samples.n_cols; ++row) {
    const arma::vec terms = weights.t() % samples.col(row);
    const std::size_t best = arma::accu(terms) > 0 ? terms.index_max() : terms.index_min();
    right += result.reasons[row].starts_with(fmt::format("feature {} ", best)) ? 1 : 0;
  }
  BOOST_TEST(right > 0.95 * samples.n_cols);
}

BOOST_AUTO_TEST_CASE(a_blend_ranks_the_three_informative_columns_of_thirty_first) {
  arma::mat centers(30, 2);
  centers(4, 1) = centers(11, 1) = centers(29, 1) = 2;
  const Dataset data{Clumps(centers, {150, 150}).labeled(Random(1).sample(300, 60))};
  const Explanation result = explained(data, Pipeline{}.fit(data.problem));
  Names first;
  for (std::size_t i = 0; i < 3; ++i) first.push_back(result.importance.at(i).name);
  std::ranges::sort(first);
  BOOST_TEST(first == (Names{"feature 11", "feature 29", "feature 4"}));
}

BOOST_AUTO_TEST_CASE(reasons_name_the_users_own_words_categories_and_rows) {
  std::string table = "id,note,site,size,label\n";
  for (int row = 0; row < 40; ++row) {
    table += fmt::format("t{},please {} my order,{},{},{}\n", row,
                         row % 2 == 0 ? "refund" : "deliver", row % 2 == 0 ? "web" : "shop",
                         row == 1 ? "" : fmt::to_string((row - row % 2) * 0.005),
                         row > 5        ? ""
                         : row % 2 == 0 ? "billing"
                                        : "delivery");
  }
  const Dataset data = read_text(table, {.text = {"note"}});
  const Fit fit = Pipeline({.method = make_learner("logistic")}).fit(data.problem);
  const Explanation result = explained(data, fit);
  for (const char* part : {"'refund'", "site = 'web'", "; like t4 (billing) and t2 (billing)"}) {
    BOOST_TEST(mentions({result.reasons.at(6)}, part), result.reasons[6]);
  }
  BOOST_TEST(!mentions({result.reasons.begin(), result.reasons.end()}, "please"));
  BOOST_TEST(!mentions({result.reasons[4]}, "t4"));
  const auto note = std::ranges::find(result.importance, "note", &Importance::name);
  BOOST_TEST(note->words.size() >= 2);
  for (std::size_t i = 0; i < 2; ++i) {
    BOOST_TEST(note->words[i].text == (note->words[i].label == 0 ? "refund" : "deliver"));
  }

  const SavedModel saved =
      decode_model(encode_model({fit.model, data.schema, "", examples_of(data)}));
  BOOST_TEST(saved.examples.features.has_missing());
  const Dataset rows = read_new_rows({Scratch().put("new.csv", table)}, saved.schema);
  const Predictions answers = predict(*saved.model, rows.problem.features);
  BOOST_TEST(explain(*saved.model, rows, answers, saved.examples).reasons.at(6) ==
             result.reasons[6]);
}

BOOST_AUTO_TEST_CASE(a_cited_row_supports_the_answer_or_is_said_not_to) {
  // The model parts the classes at 0, but a label of the other class is nearest to 0.1.
  const Dataset data{{arma::mat{{-3, -0.1, 2, 3, 0.1, 2.4}}, {0, 0, 1, 1, unlabeled, unlabeled}}};
  const KnownWeights model({5.0});
  const Predictions answers = predict(model, data.problem.features);
  const Names reasons = explain(model, data, answers, examples_of(data)).reasons;
  BOOST_TEST(reasons[4].ends_with("like row 2 (1) and row 3 (1), but nearest to row 1 (0)"),
             reasons[4]);
  BOOST_TEST(reasons[5].ends_with("like row 2 (1) and row 3 (1)"), reasons[5]);
}

BOOST_AUTO_TEST_CASE(a_word_that_all_classes_use_speaks_for_none) {
  // Only the labeled rows of one class have "the", so the model leans on it.
  std::string table = "text,label\n";
  for (int row = 0; row < 200; ++row) {
    const bool sports = row % 2 == 0;
    table += fmt::format("{} {},{}\n", (row < 10 ? sports : row % 4 < 2) ? "the" : "an",
                         sports ? "big cup win" : "new tax law",
                         row >= 10 ? ""
                         : sports  ? "sports"
                                   : "world");
  }
  const Dataset data = read_text(table, {.text = {"text"}});
  const Explanation result =
      explained(data, Pipeline({.method = make_learner("logistic")}).fit(data.problem));
  BOOST_TEST(!mentions({result.reasons.begin(), result.reasons.end()}, "'the'"));
  BOOST_TEST(mentions({result.reasons.begin(), result.reasons.end()}, "'cup'"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
