// Every wrapper works around every base, and drops nothing on the way in or out.

#include <boost/test/data/test_case.hpp>
#include <semisup/advice.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/report.hpp>
#include <semisup/self_training.hpp>

#include "contract/problems.hpp"
#include "io/scratch.hpp"
#include "model/kinds.hpp"

namespace semisup::testing {
namespace {

std::vector<std::string> wrapped_specs() {
  std::vector<std::string> specs;
  for (const std::string& base : method_names()) {
    specs.push_back("self-training:base=" + base);
    specs.push_back("pipeline:calibrate=true,method=" + base);
    // A representation gives no counts for naive Bayes, and is not meant to be scaled again.
    if (base == "naive-bayes" || base == "pipeline") continue;
    for (const MethodInfo& representation : representations()) {
      specs.push_back("pipeline:method=" + base + ",represent=" + representation.name);
    }
  }
  specs.emplace_back("pipeline:calibrate=true,method=(self-training:base=auto)");
  return specs;
}

/// Logistic regression that keeps the last problem it saw, and has much to tell.
class Witness final : public Learner {
 public:
  std::string spec() const override { return "witness"; }

  mutable Problem seen;

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override {
    seen = problem;
    Fit fit = Logistic().fit(problem, context);
    fit.summary.converged = false;
    fit.summary.stop_reason = "gave up";
    fit.summary.notes = {"a note"};
    fit.summary.warnings = {"a warning"};
    fit.summary.figures["a figure"] = 7;
    return fit;
  }
};

LearnerPtr wrapped(int way, const LearnerPtr& base) {
  if (way == 0) return std::make_shared<SelfTraining>(SelfTrainingOptions{.base = base});
  return std::make_shared<Pipeline>(PipelineOptions{
      .method = base, .represent = way == 1 ? "pca" : "none", .calibrate = way == 2});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(wrappers)

BOOST_DATA_TEST_CASE(fit_save_advise_and_report, wrapped_specs(), spec) {
  static const Context context;  // one cache, so that each representation is learned once
  const Dataset data{.problem = clumps(60, 3), .schema = {.classes = {"a", "b", "c"}}};
  const Problem& problem = data.problem;
  const LearnerPtr learner = make_learner(spec);
  const Fit fit = learner->fit(problem, context);
  check_probabilities(fit.probabilities, 3, 60);
  // Trees and ranks ignore scale, so a representation's faint directions mislead them more.
  const bool by_ranks = spec.find("=forest,") != std::string::npos ||
                        spec.find("=kernel-logistic,") != std::string::npos;
  BOOST_TEST(accuracy(fit.probabilities, clumps(60, {}).labels) > (by_ranks ? 0.75 : 0.9));
  BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(problem.features),
                      fit.model->predict(problem.features)) == 0);
  BOOST_TEST((fit.held_out.empty() || arma::size(fit.held_out) == arma::size(3, 9)));
  if (spec.starts_with("pipeline:calibrate")) BOOST_TEST(!fit.held_out.empty());

  const std::vector<Suspect> doubted = suspects(problem, fit, *learner, context);
  BOOST_TEST(doubted.size() <= 2);
  const Scratch scratch;
  write_fit_report(scratch.path("page.html"), data, fit, {.suspects = doubted}, context);
  BOOST_TEST(std::filesystem::file_size(scratch.path("page.html")) > 1000);
}

BOOST_AUTO_TEST_CASE(self_training_around_auto_finds_a_wrong_label_and_is_calibrated) {
  const Problem truth = clumps(60, {});
  std::vector<Label> labels(60);
  for (std::size_t row = 0; row < 18; ++row) labels[row] = row == 4 ? 0 : truth.labels[row];
  const Problem problem = truth.with_labels(labels);
  const LearnerPtr learner =
      make_learner("pipeline:calibrate=true,method=(self-training:base=auto,max-iterations=1)");
  const Fit fit = learner->fit(problem);
  BOOST_TEST(fit.summary.figures.contains("calibration_power"));
  BOOST_TEST(!fit.summary.assessment);
  BOOST_TEST(suspects(problem, fit, *learner).at(0).row == 4);
}

BOOST_DATA_TEST_CASE(nothing_is_dropped, boost::unit_test::data::xrange(4), way) {
  Problem problem = clumps(60, 3);
  problem.graph = Graph(arma::sp_mat(arma::ones(60, 60)));
  problem.weights = arma::round(arma::linspace(1, 3, 60));
  problem.groups = arma::regspace<arma::uvec>(100, 159);
  problem.shares = {0.3, 0.3, 0.4};
  problem.columns = {{"vector", ColumnKind::embedding, 0, 4}};
  const auto witness = std::make_shared<Witness>();
  const Summary summary = wrapped(way, witness)->fit(problem).summary;

  const Problem& seen = witness->seen;
  BOOST_TEST(seen.graph.has_value());
  BOOST_TEST(distance(seen.weights, problem.weights) == 0);
  BOOST_TEST(arma::accu(seen.groups == problem.groups) == 60);
  BOOST_TEST(distance(seen.shares, problem.shares) == 0);
  BOOST_TEST(seen.columns.size() == (way == 1 ? 0 : 1));

  BOOST_TEST(!summary.converged);
  BOOST_TEST(summary.stop_reason == "gave up");
  BOOST_TEST(std::ranges::count(summary.notes, "a note") == 1);
  BOOST_TEST(std::ranges::count(summary.warnings, "a warning") == 1);
  BOOST_TEST(summary.figures.at("a figure") == 7);
}

BOOST_AUTO_TEST_CASE(selected_rows_keep_their_links_weights_and_groups) {
  const arma::mat links{{0, 1, 0}, {1, 0, 2}, {0, 2, 0}};
  const Problem problem{.features = Features::from_rows(arma::mat{{1, 2}, {3, 4}, {5, 6}}),
                        .labels = {0, unlabeled, 1},
                        .graph = Graph(arma::sp_mat(links)),
                        .weights = {1, 2, 3},
                        .groups = {7, 8, 9}};
  const arma::uvec rows{2, 1, 2};
  const Problem part = problem.select(rows);
  BOOST_TEST(distance(part.features.dense(), arma::mat{{5, 3, 5}, {6, 4, 6}}) == 0);
  BOOST_TEST(distance(arma::mat(part.graph->weights()), links(rows, rows)) == 0);
  BOOST_TEST(distance(part.weights, arma::vec{3, 2, 3}) == 0);
  BOOST_TEST(arma::accu(part.groups == arma::uvec{9, 8, 9}) == 3);
  BOOST_TEST((part.labels[0] == 1 && !part.labels[1]));
}

BOOST_AUTO_TEST_CASE(options_tell_their_types) {
  const auto option = [](const char* method, const char* name) {
    const MethodInfo info = method_info(method);
    return *std::ranges::find(info.options, name, &OptionInfo::name);
  };
  using Words = std::vector<std::string>;
  BOOST_TEST((option("pipeline", "scale").type == OptionType::choice));
  BOOST_TEST(option("pipeline", "scale").words == (Words{"auto", "none", "standard"}));
  BOOST_TEST((option("pipeline", "method").type == OptionType::spec));
  BOOST_TEST((option("network", "hidden").type == OptionType::integers));
  BOOST_TEST((option("lda", "shrinkage").type == OptionType::number));
  BOOST_TEST(option("lda", "shrinkage").words == Words{"auto"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
