// The contract suite runs each method with its defaults. These are the forms that it does not see.

#include <boost/test/data/test_case.hpp>
#include <map>

#include "margin/problems.hpp"
#include "model/kinds.hpp"

namespace semisup::testing {
namespace {

const std::vector<std::string> variant_specs{
    "svm:kernel=rbf",
    "s3vm:kernel=rbf",
    "smoothness:smooth-at=hidden,max-iterations=30",
    "smoothness:smooth-at=embedding,max-iterations=30",
    "self-training:base=svm",
    "forest:trees=2",
    "kernel-logistic:landmarks=3",
    "pipeline:method=logistic,scale=none,represent=pca",
    "pipeline:method=logistic,scale=none,represent=eigenmaps",
    "pipeline:method=logistic,scale=none,represent=diffusion",
    "pipeline:method=logistic,scale=none,represent=(autoencoder:max-iterations=30)"};

using Change = std::function<std::optional<Record::Value>(const Record::Value&)>;

/// Copies of a record, each with one value changed or left out, at any depth.
std::vector<Record> damaged_copies(const Record& record, const Change& change) {
  std::vector<Record> copies;
  for (const Record::Entry& target : record.entries()) {
    const auto add_copy = [&](const std::optional<Record::Value>& value) {
      Record& copy = copies.emplace_back(record.kind());
      for (const Record::Entry& entry : record.entries()) {
        if (&entry != &target) copy.set(entry.name, entry.value);
      }
      if (value) copy.set(target.name, *value);
    };
    const auto* children = std::get_if<std::vector<Record>>(&target.value);
    if (children == nullptr) {
      add_copy(change(target.value));
      continue;
    }
    add_copy(std::vector<Record>{});
    for (std::size_t i = 0; i < children->size(); ++i) {
      for (const Record& child : damaged_copies((*children)[i], change)) {
        std::vector<Record> changed = *children;
        changed[i] = child;
        add_copy(changed);
      }
    }
  }
  return copies;
}

/// Leaves out every value that is not a matrix.
Change on_matrices(const std::function<arma::mat(const arma::mat&)>& change) {
  return [change](const Record::Value& value) -> std::optional<Record::Value> {
    const auto* matrix = std::get_if<arma::mat>(&value);
    if (matrix == nullptr) return {};
    return change(*matrix);
  };
}

}  // namespace

BOOST_AUTO_TEST_SUITE(variants)

BOOST_DATA_TEST_CASE(the_form_of_the_table_does_not_matter, variant_specs, spec) {
  const Problem problem = blobs_trial().problem;
  const arma::mat& x = problem.features.dense();
  const LearnerPtr learner = make_learner(spec);
  const arma::mat expected = learner->fit(problem).probabilities;
  const std::map<std::string, Features> forms{
      {"shifted", arma::mat(x.each_col() + arma::vec{1e6, -3, 0, 50})},
      {"enlarged", arma::mat(x * 1e6)},
      {"shrunk", arma::mat(x * 1e-6)},
      {"reordered", arma::mat(arma::shift(x, 1))},
      {"with a constant", arma::mat(arma::join_cols(x, 7.3 * arma::ones(1, x.n_cols)))},
      {"sparse", arma::sp_mat(x)}};
  for (const auto& [form, features] : forms) {
    BOOST_TEST_INFO(form);
    BOOST_TEST(distance(learner->fit({features, problem.labels}).probabilities, expected) < 0.01);
  }
}

BOOST_DATA_TEST_CASE(threads_do_not_change_the_result, variant_specs, spec) {
  const Problem problem = blobs_trial(1100).problem;
  BOOST_TEST(distance(make_learner(spec)->fit(problem, {.threads = 1}).probabilities,
                      make_learner(spec)->fit(problem, {.threads = 2}).probabilities) == 0);
}

BOOST_DATA_TEST_CASE(a_large_offset, variant_specs, spec) {
  const Labels labels{0, 1, unlabeled, unlabeled, unlabeled, unlabeled};
  const Fit fit =
      make_learner(spec)->fit({arma::mat(1e9 + arma::mat{{0, 10, 1, 9, -1, 11}}), labels});
  BOOST_TEST(accuracy(fit.probabilities, {0, 1, 0, 1, 0, 1}) == 1);
}

BOOST_DATA_TEST_CASE(more_features_than_rows, variant_specs, spec) {
  arma::mat samples = Random(7).normal(50, 10);
  samples.tail_cols(5) += 2;
  const Labels truth{0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
  for (const double unit : {1.0, 1e6}) {
    const Trial trial{{arma::mat(unit * samples), truth.keep({0, 1, 5, 6})}, truth};
    BOOST_TEST(trial.score(spec) == 1);
  }
}

BOOST_DATA_TEST_CASE(identical_rows_still_get_probabilities, variant_specs, spec) {
  for (const Labels& labels : {Labels{0, 1}, Labels{0, 1, unlabeled, unlabeled}}) {
    const Fit fit = make_learner(spec)->fit({arma::mat(arma::ones(3, labels.rows())), labels});
    BOOST_TEST(distance(arma::sum(fit.model->predict(arma::mat(3, 2)), 0), arma::ones(1, 2)) <
               1e-12);
  }
}

BOOST_DATA_TEST_CASE(a_saved_model_agrees, variant_specs, spec) {
  const ModelPtr model = blobs_trial().fit(spec).model;
  const Features fresh = blobs_trial(30, 1).problem.features;
  const arma::mat expected = model->predict(fresh);
  BOOST_TEST(distance(load_model(to_record(*model))->predict(fresh), expected) == 0);
  BOOST_TEST(distance(model->predict(fresh.select({7})), expected.col(7)) < 1e-9);
}

BOOST_DATA_TEST_CASE(a_damaged_model_is_refused, variant_specs, spec) {
  const Record record = to_record(*blobs_trial(30).fit(spec).model);
  const std::vector<Change> changes{
      [](const Record::Value&) { return std::nullopt; },
      [](const Record::Value&) { return std::vector<std::string>{"?"}; },
      on_matrices([](const arma::mat&) { return arma::mat(); }),
      on_matrices([](const arma::mat& m) -> arma::mat { return m * arma::datum::nan; }),
      on_matrices([](const arma::mat& m) { return arma::mat(m.n_rows + 1, m.n_cols + 1); })};
  for (const Change& change : changes) {
    for (std::size_t number = 0; const Record& copy : damaged_copies(record, change)) {
      BOOST_TEST_INFO("change " << &change - changes.data() << ", copy " << number++);
      BOOST_CHECK_THROW(load_model(copy), DataError);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
