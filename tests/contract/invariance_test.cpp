// Changes to a table that must not change any learner's answers, and awkward small tables.

#include <boost/test/data/test_case.hpp>
#include <semisup/method.hpp>

#include "contract/problems.hpp"
#include "core/random.hpp"
#include "model/kinds.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// Counts have a zero and a unit of their own, so naive Bayes implies no shift or scale.
std::vector<std::string> geometric_methods() { return methods_but({"naive-bayes"}); }

/// The others draw rows by their place: for random starts, folds or trees.
std::vector<std::string> deterministic_methods() {
  return methods_but({"auto", "pipeline", "cluster-then-label", "network", "smoothness", "s3vm"});
}

std::vector<std::string> named_in_ties() {
  std::vector<std::string> specs = method_names();
  specs.insert(specs.end(), {"em:init=random", "em:assignment=hard", "em:components=2",
                             "self-training:base=knn,threshold=0.3"});
  return specs;
}

std::size_t changed_by(const std::string& name, std::uint64_t seed,
                       const std::function<arma::mat(const arma::mat&)>& change) {
  const Problem problem = overlapping(seed);
  const LearnerPtr learner = make_learner(name);
  return changed_rows(
      learner->fit(problem).probabilities,
      learner->fit({change(problem.features.dense()), problem.labels}).probabilities);
}

std::vector<std::size_t> classes_of(const std::string& name, const arma::mat& samples,
                                    const Labels& labels) {
  return winners(make_learner(name)->fit({samples, labels}).probabilities);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(invariance)

BOOST_DATA_TEST_CASE(shifting, geometric_methods(), name) {
  const arma::vec shift{1e6, -3, 0, 50};
  BOOST_TEST(changed_by(name, 1, [&](const arma::mat& x) -> arma::mat {
               return x.each_col() + shift;
             }) == 0);
}

BOOST_DATA_TEST_CASE(scaling, geometric_methods(), name) {
  BOOST_TEST(changed_by(name, 2, [](const arma::mat& x) -> arma::mat { return x * 1e6; }) == 0);
  BOOST_TEST(changed_by(name, 3, [](const arma::mat& x) -> arma::mat { return x * 1e-6; }) == 0);
}

BOOST_DATA_TEST_CASE(reordering_columns, method_names(), name) {
  BOOST_TEST(
      changed_by(name, 4, [](const arma::mat& x) -> arma::mat { return arma::shift(x, 1); }) == 0);
}

BOOST_DATA_TEST_CASE(shuffling_rows, deterministic_methods(), name) {
  const Problem problem = overlapping(9);
  const arma::uvec order = Random(9).permutation(90);
  const LearnerPtr learner = make_learner(name);
  BOOST_TEST(winners(learner->fit(problem).probabilities.cols(order)) ==
             winners(learner->fit(problem.select(order)).probabilities));
}

BOOST_DATA_TEST_CASE(adding_a_constant_column, geometric_methods(), name) {
  const arma::rowvec constant(90, arma::fill::value(7.3));
  BOOST_TEST(changed_by(name, 5, [&](const arma::mat& x) -> arma::mat {
               return join_cols(constant, x);
             }) == 0);
}

BOOST_DATA_TEST_CASE(renaming_classes, method_names(), name) {
  const Problem problem = overlapping(6);
  std::vector<Label> renamed(problem.labels.rows());
  for (const std::size_t row : problem.labels.labeled_rows()) {
    renamed[row] = (*problem.labels[row] + 1) % 3;
  }
  const LearnerPtr learner = make_learner(name);
  BOOST_TEST(changed_rows(arma::shift(learner->fit(problem).probabilities, 1),
                          learner->fit({problem.features, renamed}).probabilities) == 0);
}

// Among answers of yes and no, many rows are equally far from the labels of several classes.
BOOST_DATA_TEST_CASE(no_answer_depends_on_a_name_even_in_a_tie, named_in_ties(), spec) {
  for (const std::size_t classes : {2, 3}) {
    Random random(classes);
    const arma::mat all = arma::conv_to<arma::mat>::from(random.normal(6, 160) > 0);
    std::vector<Label> labels(100);
    std::vector<Label> renamed(100);
    for (std::size_t row = 0; row < 4 * classes; ++row) {
      labels[row] = row % classes;
      renamed[row] = (row + 1) % classes;
    }
    const LearnerPtr learner = make_learner("pipeline:method=(" + spec + ")");
    const auto answers = [&](const Labels& given, std::size_t shift) {
      const Fit fit = learner->fit({arma::mat(all.head_cols(100)), given});
      const ModelPtr saved = load_model(to_record(*fit.model));
      std::vector<std::size_t> found =
          winners(arma::join_rows(fit.probabilities, saved->predict(arma::mat(all.tail_cols(60)))));
      for (std::size_t& answer : found) answer = (answer + shift) % classes;
      return found;
    };
    BOOST_TEST(answers(labels, 1) == answers(renamed, 0));
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(hard_inputs)

using Classes = std::vector<std::size_t>;

BOOST_DATA_TEST_CASE(no_width_is_absolute, geometric_methods(), name) {
  const Labels labels{0, unlabeled, unlabeled, unlabeled, unlabeled, 1};
  for (const double unit : {1e-6, 1.0, 1e6}) {
    BOOST_TEST(classes_of(name, unit * arma::mat{{0, 10, 20, 100, 110, 120}}, labels) ==
               (Classes{0, 0, 0, 1, 1, 1}));
  }
}

BOOST_DATA_TEST_CASE(one_label_per_class_at_a_large_offset, geometric_methods(), name) {
  const Labels labels{0, 1, unlabeled, unlabeled, unlabeled, unlabeled};
  for (const double offset : {0.0, 1e9}) {
    BOOST_TEST(classes_of(name, offset + arma::mat{{0, 10, 1, 9, -1, 11}}, labels) ==
               (Classes{0, 1, 0, 1, 0, 1}));
  }
}

BOOST_DATA_TEST_CASE(no_spread_in_a_class, geometric_methods(), name) {
  const Fit fit = make_learner(name)->fit({arma::mat{{2, 5, 5}}, {0, 1, 1}});
  BOOST_TEST(winners(fit.model->predict(arma::mat{{2, 5}})) == (Classes{0, 1}));
}

BOOST_DATA_TEST_CASE(more_features_than_rows, geometric_methods(), name) {
  arma::mat samples = Random(7).normal(50, 10);
  samples.tail_cols(5) += 2;
  const Labels labels = Labels{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}.keep({0, 1, 5, 6});
  for (const double unit : {1.0, 1e6}) {
    BOOST_TEST(classes_of(name, unit * samples, labels) == (Classes{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}));
  }
}

BOOST_DATA_TEST_CASE(a_repeated_column, geometric_methods(), name) {
  const arma::mat column{{0, 1, 2, 10, 11, 12}};
  BOOST_TEST(classes_of(name, arma::repmat(column, 2, 1), Labels{0, 0, 0, 1, 1, 1}.keep({0, 5})) ==
             (Classes{0, 0, 0, 1, 1, 1}));
}

BOOST_DATA_TEST_CASE(a_distant_new_row_is_unfamiliar, geometric_methods(), name) {
  const Problem problem{arma::mat{{0, 0.1, 1, 1.1}}, {0, unlabeled, 1, unlabeled}};
  const ModelPtr model = make_learner("pipeline:method=" + name)->fit(problem).model;
  const arma::mat rows{{0.05, 100}};
  BOOST_TEST(model->predict(rows).is_finite());
  BOOST_TEST(winners(model->predict(rows)) == (Classes{0, 1}));
  BOOST_TEST(arma::conv_to<Classes>::from(model->unfamiliar(rows)) == Classes{1});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
