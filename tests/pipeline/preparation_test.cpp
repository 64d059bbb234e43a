// What a pipeline does to awkward tables before a method sees them.

#include <boost/test/data/test_case.hpp>
#include <semisup/dataset.hpp>
#include <semisup/gaussian.hpp>
#include <semisup/model_file.hpp>
#include <semisup/pipeline.hpp>

#include "core/memory.hpp"
#include "core/random.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// Row i is of class i mod 2, and only the first `labeled` say so.
Labels alternating(std::size_t rows, std::size_t labeled) {
  std::vector<Label> labels(rows);
  for (std::size_t row = 0; row < labeled; ++row) labels[row] = row % 2;
  return labels;
}

/// Three columns of values from 0 to 1. Class 1 adds 2 to the first.
arma::mat two_boxes(std::size_t rows) {
  Random random(1);
  arma::mat samples(3, rows);
  samples.imbue([&] { return random.uniform(); });
  for (std::size_t row = 1; row < rows; row += 2) samples(0, row) += 2;
  return samples;
}

Fit piped(const std::string& spec, const Problem& problem, Scale scale = Scale::automatic) {
  return Pipeline({.method = make_learner(spec), .scale = scale}).fit(problem);
}

bool warns_of(const Fit& fit, std::string_view words) {
  return std::ranges::any_of(fit.summary.warnings, [&](const std::string& warning) {
    return warning.find(words) != std::string::npos;
  });
}

const std::vector<std::string> sentinel_methods{"auto", "em", "spreading", "logistic"};

}  // namespace

BOOST_AUTO_TEST_SUITE(preparation)

BOOST_DATA_TEST_CASE(a_wild_cell_or_row_wrecks_nothing, sentinel_methods, name) {
  for (const std::size_t cells : {1, 3}) {
    arma::mat samples = two_boxes(2000);
    samples.col(1999).head(cells).fill(999999);
    const Problem problem{.features = samples,
                          .labels = alternating(2000, 40),
                          .columns = {{"a", ColumnKind::number, 0},
                                      {"b", ColumnKind::number, 1},
                                      {"c", ColumnKind::number, 2}}};
    const Fit fit = piped(name, problem);
    BOOST_TEST(accuracy(fit.probabilities, alternating(2000, 2000)) == 1);
    BOOST_TEST(warns_of(fit, "row 1999 holds 999999 in the column 'a'"));
    BOOST_TEST(warns_of(fit, "`missing="));
    const ModelPtr saved = decode_model(encode_model({fit.model})).model;
    BOOST_TEST(accuracy(saved->predict(samples), alternating(2000, 2000)) == 1);
    const arma::uvec unfamiliar = saved->unfamiliar(samples);
    BOOST_TEST(arma::any(unfamiliar == 1999));
    BOOST_TEST(arma::all(unfamiliar(arma::find(unfamiliar >= 40)) == fit.unfamiliar));
    BOOST_TEST(unfamiliar.n_elem < 200);  // chance leaves a corner without labels
  }
}

BOOST_AUTO_TEST_CASE(wild_cells_are_found_wherever_they_lie) {
  arma::mat samples = two_boxes(20'000);
  samples(1, 12'345) = -9999;
  const Labels labels = alternating(20'000, 10);
  BOOST_TEST(warns_of(piped("lda", {samples, labels}), "row 12345 holds -9999 in feature 1"));
  BOOST_TEST(warns_of(piped("lda", {arma::sp_mat(samples), labels}), "row 12345 holds -9999"));
  BOOST_TEST(warns_of(piped("lda", {samples, labels}, Scale::none), "may ruin the fit"));

  samples = two_boxes(500);
  for (std::size_t row = 21; row < 500; row += 20) samples(0, row) = 9999;
  const Fit fit = piped("logistic", {samples, alternating(500, 40)});
  BOOST_TEST(accuracy(fit.probabilities, alternating(500, 500)) == 1);
}

BOOST_AUTO_TEST_CASE(tails_far_classes_and_rare_values_are_not_wild) {
  arma::mat samples = two_boxes(2000);
  samples.row(0) = arma::exp(2 * Random(2).normal(1, 2000));
  samples.row(1).tail(30) += 1000;
  samples.row(2).zeros();
  samples.row(2).head(12).ones();
  samples(2, 100) = 255;
  const Remarks warnings = piped("lda", {samples, alternating(2000, 10)}).summary.warnings;
  BOOST_TEST(std::ranges::count(warnings, Topic::cells, &Remark::topic) == 0);
}

BOOST_AUTO_TEST_CASE(a_small_distant_class_is_familiar) {
  arma::mat samples = Random(3).normal(5, 10'030);
  samples.tail_cols(30) += 12;
  std::vector<Label> labels(10'030);
  labels[0] = labels[1] = 0;
  labels[10'000] = labels[10'001] = 1;
  const ModelPtr model = piped("lda", {samples, labels}).model;
  BOOST_TEST(model->unfamiliar(samples).empty());
  BOOST_TEST(model->unfamiliar(arma::mat(Random(4).normal(5, 10) - 12)).n_elem == 10);
}

BOOST_AUTO_TEST_CASE(only_numbers_are_standardized) {
  const arma::mat samples{{10, 30, 10, 30}, {0, 0, 0, 1}};
  const Fit fit = piped(
      "logistic", {.features = samples,
                   .labels = alternating(4, 4),
                   .columns = {{"size", ColumnKind::number, 0}, {"red", ColumnKind::category, 1}}});
  BOOST_TEST(distance(fit.model_as<PipelineModel>().transform(samples).dense(),
                      arma::mat{{-1, 1, -1, 1}, {0, 0, 0, 1}}) == 0);
}

BOOST_AUTO_TEST_CASE(the_inner_models_means_come_back_in_the_features_units) {
  const arma::mat samples{{1, 5, 3, 7}, {1000, 4000, 2000, 9000}, {6, 6, 6, 6}};
  const Fit fit = Pipeline({.method = make_learner("lda"), .calibrate = true})
                      .fit({samples, alternating(4, 4)});
  for (const ModelPtr& whole : {fit.model, decode_model(encode_model({fit.model})).model}) {
    const auto& model = whole->as<PipelineModel>();
    const arma::mat means = model.inverse_transform(model.inner().as<GaussianModel>().means());
    BOOST_TEST(distance(means, arma::mat{{2, 6}, {1500, 6500}, {6, 6}}) < 1e-9);
  }
  BOOST_TEST(fails_with<Error>([&] { fit.model_as<GaussianModel>(); }, "inner()"));
}

BOOST_AUTO_TEST_CASE(a_representations_gain_is_over_a_fit_without_the_unlabeled_rows) {
  const Problem problem = read_dataset("datasets/digits.csv").problem;
  // Thirty labels measure a gain only roughly, so take the mean of several draws.
  double gain = 0;
  Context context;
  for (; context.seed < 5; ++context.seed) {
    const Problem drawn = problem.with_labels(keep_per_class(problem.labels, 3, context.seed));
    const Fit fit = Pipeline({.represent = "eigenmaps"}).fit(drawn, context);
    gain += fit.summary.assessment->gain->value / 5;
  }
  BOOST_TEST(gain > 0.05);
}

BOOST_DATA_TEST_CASE(unused_sparse_features_cost_nothing, method_names(), name) {
  const arma::mat used = two_boxes(60);
  arma::sp_mat wide(1 << 20, 60);
  const arma::uvec places{5, 70'000, (1 << 20) - 1};
  for (std::size_t j = 0; j < 3; ++j) {
    for (std::size_t i = 0; i < 60; ++i) wide(places[j], i) = used(j, i);
  }
  const Labels labels = alternating(60, 8);
  for (const std::string& spec : {name, "pipeline:method=" + name}) {
    const Fit fit = make_learner(spec)->fit({wide, labels});
    const Fit narrow = make_learner(spec)->fit({arma::sp_mat(used), labels});
    BOOST_TEST(distance(fit.probabilities, narrow.probabilities) == 0);
    const std::string bytes = encode_model({fit.model});
    BOOST_TEST(bytes.size() < encode_model({narrow.model}).size() + 500);
    BOOST_TEST(distance(decode_model(bytes).model->predict(wide),
                        narrow.model->predict(arma::sp_mat(used))) < 1e-6);
  }
}

BOOST_AUTO_TEST_CASE(a_failed_line_search_is_not_called_convergence) {
  const Summary summary =
      piped("logistic:tolerance=1e-300", {two_boxes(60), alternating(60, 20)}).summary;
  BOOST_TEST(!summary.converged);
  BOOST_TEST(summary.stop_reason == "the line search found no lower value");
}

BOOST_AUTO_TEST_CASE(threads_give_way_to_memory) {
  BOOST_TEST(*within_memory({.threads = 1024}, 1e6, 1e3, "work", "").threads == 1024);
  BOOST_TEST(*within_memory({.threads = 1 << 30}, 1e6, 1e8, "work", "").threads < 1 << 20);
  BOOST_TEST(fails_with([] { within_memory({}, 0, 1e18, "work", "do less"); }, "do less"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
