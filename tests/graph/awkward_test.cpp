// Inputs on which graph methods are known to go wrong.

#include <boost/test/data/test_case.hpp>
#include <semisup/generate.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/propagation.hpp>

#include "data/splits.hpp"
#include "graph/graphs.hpp"

namespace semisup::testing {
namespace {

using Classes = std::vector<std::size_t>;
constexpr Label none = unlabeled;

const std::vector<std::string> propagators{"spreading",     "poisson",  "poisson-mbo", "harmonic",
                                           "soft-harmonic", "spectral", "mincut"};
const std::vector<std::string> graph_methods{"spreading",     "poisson",  "poisson-mbo", "harmonic",
                                             "soft-harmonic", "spectral", "mincut",      "laprls"};
const std::vector<std::string> neighbor_methods{"spreading", "poisson",       "poisson-mbo",
                                                "harmonic",  "soft-harmonic", "spectral",
                                                "mincut",    "laprls",        "knn"};

Classes classes_from(const std::string& spec, const Features& features, const Labels& labels) {
  return winners(make_learner(spec)->fit({features, labels}).probabilities);
}

Problem labeled_ends(std::uint32_t nodes) {
  std::vector<Label> labels(nodes);
  labels.front() = 0;
  labels.back() = 1;
  return {{}, labels, path_graph(nodes)};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(awkward_graphs)

BOOST_DATA_TEST_CASE(rows_without_a_path_to_a_label_are_unreached, propagators, name) {
  const Graph graph = graph_from(8, {{0, 1, 1}, {2, 3, 1}, {4, 5, 1}});
  const Labels labels{0, none, 1, none, none, none, none, 1};
  const Fit fit = make_learner(name)->fit({{}, labels, graph});
  BOOST_TEST(distance(arma::conv_to<arma::vec>::from(fit.unreached), arma::vec{4, 5, 6}) == 0);
  BOOST_TEST(distance(fit.probabilities.row(1), arma::rowvec{0, 0, 1, 1, 0.5, 0.5, 0.5, 1}) < 1e-9);
  BOOST_TEST(fit.summary.warnings.at(0).text().starts_with("3 rows have no path to a label"));
  BOOST_TEST(fails_with([&] { fit.model->predict(on_a_line({1})); }, "graph alone"));

  // A new row among the unreached ones turns to the nearest that were reached.
  const Features line = on_a_line({0, 1, 10, 11, 20, 21, 22, 12});
  BOOST_TEST(make_learner(name)->fit({line, labels, graph}).model->predict(on_a_line({21}))[1] >
             0.99);
}

BOOST_DATA_TEST_CASE(a_graph_without_edges_keeps_its_labels, propagators, name) {
  const Fit fit = make_learner(name)->fit({{}, {1, none, 0}, graph_from(3, {})});
  BOOST_TEST(distance(fit.probabilities.row(1), arma::rowvec{1, 0.5, 0}) < 1e-9);
}

BOOST_DATA_TEST_CASE(a_distant_new_row_takes_the_nearer_class, propagators, name) {
  for (const std::string weights : {":weights=local", ":weights=gaussian"}) {
    const Pipeline pipeline{{.method = make_learner(name + weights)}};
    const ModelPtr model = pipeline.fit({on_a_line({0, 0.1, 1, 1.1}), {0, none, 1, none}}).model;
    BOOST_TEST(model->predict(on_a_line({100}))[1] > 0.5);
    BOOST_TEST(model->unfamiliar(on_a_line({100})).n_elem == 1);
  }
}

BOOST_DATA_TEST_CASE(no_width_is_absolute, graph_methods, name) {
  for (const double unit : {1e-6, 1.0, 1e6}) {
    for (const char* options : {"", ":weights=gaussian", ":graph=radius", ":graph=full"}) {
      BOOST_TEST(
          classes_from(name + options, on_a_line(unit * arma::rowvec{0, 10, 20, 100, 110, 120}),
                       {0, none, none, none, none, 1}) == Classes({0, 0, 0, 1, 1, 1}),
          options << " in units of " << unit);
    }
  }
}

BOOST_DATA_TEST_CASE(one_way_neighbors_carry_labels, graph_methods, name) {
  BOOST_TEST(classes_from(name + ":neighbors=1", on_a_line({0, 2, 3, 20, 22, 23}),
                          {0, none, none, 1, none, none}) == Classes({0, 0, 0, 1, 1, 1}));
}

BOOST_AUTO_TEST_CASE(a_row_is_not_its_own_neighbor) {
  const Fit fit = make_learner("spreading:neighbors=1,weights=binary,alpha=0.5,class-mass=off")
                      ->fit({on_a_line({0, 1, 3, 7}), {0, none, none, 1}});
  BOOST_TEST(distance(fit.probabilities.row(0), arma::rowvec{26, 21, 6, 1} / 27) < 1e-9);
}

BOOST_AUTO_TEST_CASE(a_long_path_is_solved_to_its_middle) {
  const Fit fit =
      Harmonic{{.class_mass = {ClassMass::off}, .solver = {1e-12}}}.fit(labeled_ends(201));
  BOOST_TEST(distance(fit.probabilities.row(1), arma::linspace<arma::rowvec>(0, 1, 201)) < 1e-9);
}

BOOST_AUTO_TEST_CASE(scores_too_faint_for_any_number_still_give_the_nearer_label) {
  Classes expected(2000, 0);
  expected.resize(4000, 1);
  for (const char* spec : {"spreading", "spreading:alpha=0.1", "soft-harmonic:fit=all"}) {
    const Fit fit = make_learner(spec)->fit(labeled_ends(4000));
    BOOST_TEST(winners(fit.probabilities) == expected, spec);
    BOOST_TEST(fit.summary.notes.at(0).text().find("below the tolerance") != std::string::npos);
  }
}

BOOST_AUTO_TEST_CASE(spectral_is_right_along_a_long_path) {
  Classes expected(1000, 0);
  expected.resize(2000, 1);
  const Fit fit = Spectral{}.fit(labeled_ends(2000));
  BOOST_TEST(winners(fit.probabilities) == expected);
  BOOST_TEST(fit.summary.notes.at(0).text().find("below the kernel's precision") !=
             std::string::npos);
}

BOOST_AUTO_TEST_CASE(weights_count_in_any_unit) {
  for (const double unit : {1e-250, 1.0, 1e90}) {
    const Graph graph = graph_from(3, {{0, 1, unit}, {1, 2, 3 * unit}});
    const Fit fit = Harmonic{{.class_mass = {ClassMass::off}}}.fit({{}, {0, none, 1}, graph});
    BOOST_TEST(std::abs(fit.probabilities(1, 1) - 0.75) < 1e-9);
  }
}

BOOST_AUTO_TEST_CASE(poisson_is_sound_on_two_components) {
  const Features iris = read_numbers("tests/oracles/em_iris/input.csv", 0, 4);
  std::vector<Label> species(150);
  for (std::size_t row = 0; row < 150; ++row) species[row] = row / 50;
  const Labels labels = Labels(species).keep({0, 1, 2, 3, 60, 61, 62, 110, 111});
  for (const std::string options :
       {"connect=false", "connect=true", "connect=false,class-mass=off"}) {
    const Fit fit = make_learner("poisson:neighbors=10," + options)->fit({iris, labels});
    BOOST_TEST(accuracy(fit.probabilities, species) > 0.85, options);
  }
}

BOOST_DATA_TEST_CASE(labels_cross_a_bridge_to_a_clump_that_has_none, propagators, name) {
  if (name == "poisson-mbo") return;  // it would give the two classes equal shares
  const Fit fit = make_learner(name)->fit({on_a_line({0, 1, 2, 100, 101, 102, 150, 151, 152}),
                                           {0, none, none, 1, none, none, none, none, none}});
  BOOST_TEST(winners(fit.probabilities) == Classes({0, 0, 0, 1, 1, 1, 1, 1, 1}));
  BOOST_TEST(fit.unreached.empty());
}

BOOST_DATA_TEST_CASE(a_label_that_a_mutual_graph_leaves_alone_still_spreads, propagators, name) {
  BOOST_TEST(classes_from(name + ":graph=mutual,neighbors=2", on_a_line({-4, 0, 1, 2, 50, 51, 52}),
                          {0, none, none, none, none, none, 1}) == Classes({0, 0, 0, 0, 1, 1, 1}));
}

BOOST_DATA_TEST_CASE(copies_of_a_row_get_one_class, graph_methods, name) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    arma::mat points = Random(seed).normal(2, 60);
    points.tail_cols(15).each_col() = points.col(59).eval();
    std::vector<Label> labels{0, 1, 0, 1};
    labels.resize(60);
    const Classes found = classes_from(name + ":neighbors=10", points, labels);
    BOOST_TEST(std::count(found.end() - 15, found.end(), found.back()) == 15);
  }
}

BOOST_DATA_TEST_CASE(tiny_and_wide_tables_fit, neighbor_methods, name) {
  BOOST_TEST(classes_from(name, on_a_line({2, 5, 5}), {0, 1, 1}) == Classes({0, 1, 1}));
  BOOST_TEST(classes_from(name, on_a_line({0, 0.1, 1, 1.1}), {0, none, 1, none}) ==
             Classes({0, 0, 1, 1}));
  BOOST_TEST(classes_from(name, on_a_line(1e9 + arma::rowvec{0, 10, 1, 9, -1, 11}),
                          {0, 1, none, none, none, none}) == Classes({0, 1, 0, 1, 0, 1}));
  const arma::mat wide = Random(1).normal(50, 10);
  const Labels labels{0, 1, 0, 1, none, none, none, none, none, none};
  BOOST_TEST(classes_from(name, wide, labels) == classes_from(name, arma::mat(wide * 1e6), labels));
  BOOST_CHECK_NO_THROW(classes_from(name, arma::mat(3, 10), labels));
}

BOOST_DATA_TEST_CASE(shifts_units_and_orders_change_nothing, neighbor_methods, name) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Problem problem =
        generate("gaussians",
                 {.rows = 200, .labels_per_class = 3, .dimensions = 4, .classes = 3, .seed = seed});
    // Rounded values make many distances tie.
    const arma::mat points = arma::round(problem.features.dense() * (seed == 0 ? 2 : 1e4));
    const Classes expected = classes_from(name, points, problem.labels);
    for (const arma::mat& same : {arma::mat(points + 1e8), arma::mat(points * 1e-7),
                                  arma::mat(points * 3.3e5), arma::mat(arma::flipud(points)),
                                  arma::mat(arma::join_cols(points, arma::ones(1, 200)))}) {
      BOOST_TEST(classes_from(name, same, problem.labels) == expected);
    }
    // The order of the classes breaks their ties, and says which gets an odd row of equal shares.
    if (name == "mincut" || name == "poisson-mbo" || seed == 0) continue;
    std::vector<Label> renamed(200);
    for (const std::size_t row : problem.labels.labeled_rows())
      renamed[row] = 2 - *problem.labels[row];
    BOOST_TEST(winners(arma::flipud(make_learner(name)->fit({points, renamed}).probabilities)) ==
               expected);
  }
}

BOOST_DATA_TEST_CASE(two_moons_need_one_label_each, graph_methods, name) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Problem moons = generate("two-moons", {.seed = seed});
    Random random(seed);
    const Fit fit = make_learner(name)->fit(
        {moons.features, moons.labels.keep(draw_per_class(moons.labels, 1, random))});
    BOOST_TEST(accuracy(fit.probabilities, moons.labels) >= 0.99);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
