#include <semisup/generate.hpp>
#include <semisup/propagation.hpp>
#include <set>

#include "graph/graphs.hpp"
#include "model/kinds.hpp"

namespace semisup::testing {
namespace {

std::vector<Record> damaged_copies(const Record& record);

std::vector<Record::Value> damaged_values(const Record::Value& value) {
  if (std::holds_alternative<double>(value)) return {-1.0, 0.5, 0.0, 1e15, arma::datum::nan};
  if (const auto* matrix = std::get_if<arma::mat>(&value)) {
    return {arma::mat(),         arma::mat(matrix->head_cols(1)), arma::mat(matrix->head_rows(1)),
            arma::mat(-*matrix), arma::mat(*matrix * 1e200),      arma::mat(*matrix * 0)};
  }
  std::vector<Record::Value> values{std::string("other")};
  if (const auto* children = std::get_if<std::vector<Record>>(&value)) {
    for (const Record& child : damaged_copies(children->front())) {
      values.emplace_back(std::vector{child});
    }
  }
  return values;
}

/// Copies in which one value, at any depth, is missing or wrong.
std::vector<Record> damaged_copies(const Record& record) {
  std::vector<Record> copies;
  for (const auto& [name, value] : record.entries()) {
    Record without(record.kind());
    for (const auto& entry : record.entries()) {
      if (entry.name != name) without.set(entry.name, entry.value);
    }
    copies.push_back(without);
    for (const Record::Value& wrong : damaged_values(value)) {
      copies.push_back(Record(without).set(name, wrong));
    }
  }
  return copies;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(graph_model)

BOOST_AUTO_TEST_CASE(a_damaged_model_is_refused_or_still_gives_probabilities) {
  const Problem problem = generate("two-moons", {.rows = 40, .labels_per_class = 2});
  for (const char* spec :
       {"harmonic:weights=gaussian", "harmonic:search=approximate,metric=cosine"}) {
    std::size_t refused = 0;
    const auto copies = damaged_copies(to_record(*make_learner(spec)->fit(problem).model));
    for (const Record& record : copies) {
      try {
        const arma::mat found = load_model(record)->predict(problem.features);
        BOOST_TEST(found.min() >= 0);
        BOOST_TEST(distance(arma::sum(found, 0), arma::ones(1, 40)) < 1e-9);
      } catch (const DataError&) {
        ++refused;
      }
    }
    // Another width, other probes, more neighbors or other rows of the same shape make a
    // model too, and so do other cells of an approximate search.
    BOOST_TEST(copies.size() - refused == (std::strstr(spec, "approximate") ? 18U : 8U));
  }
}

BOOST_AUTO_TEST_CASE(every_setting_is_saved) {
  const Problem problem = generate("two-moons", {.rows = 900, .labels_per_class = 2});
  const Features fresh = generate("two-moons", {.rows = 100, .seed = 1}).features;
  for (const char* spec : {"spreading:weights=binary,neighbors=3", "spreading:weights=gaussian",
                           "spreading:metric=cosine,search=approximate,probes=1"}) {
    const ModelPtr model = make_learner(spec)->fit(problem).model;
    BOOST_TEST(distance(load_model(to_record(*model))->predict(fresh), model->predict(fresh)) == 0);
  }
}

BOOST_AUTO_TEST_CASE(the_model_of_a_graph_alone_is_saved_but_cannot_predict) {
  const Fit fit = Harmonic{}.fit({{}, {0, unlabeled, 1}, path_graph(3)});
  const ModelPtr loaded = load_model(to_record(*fit.model));
  BOOST_TEST(loaded->classes() == 2);
  BOOST_TEST(fails_with([&] { loaded->predict(on_a_line({1})); }, "graph alone"));
}

BOOST_AUTO_TEST_CASE(options_that_build_a_graph_get_a_warning_beside_a_given_one) {
  const Problem problem{on_a_line({0, 1, 2}), {0, unlabeled, 1}, path_graph(3)};
  BOOST_TEST(Harmonic{}.fit(problem).summary.warnings.empty());
  const Summary summary = Harmonic{{.graph = {.neighbors = 2}}}.fit(problem).summary;
  BOOST_TEST(summary.warnings.at(0).text().ends_with("do not change the given one"));
}

BOOST_AUTO_TEST_CASE(a_refit_builds_nothing_again) {
  const Problem problem = generate("two-moons", {.rows = 600, .labels_per_class = 3});
  const Spectral spectral{{.eigenvectors = 20}};
  std::set<std::string> stages;
  const Context context{.threads = 1,
                        .progress = [&](const Progress& at) { stages.emplace(at.stage); }};
  spectral.fit(generate("two-moons", {.rows = 600, .labels_per_class = 1}), context);
  BOOST_TEST(stages.contains("finding neighbors"));
  BOOST_TEST(stages.contains("finding eigenvectors"));
  stages.clear();
  spectral.fit(problem, context);
  Harmonic{}.fit(problem, context);
  BOOST_TEST((stages == std::set<std::string>{"propagating labels"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
