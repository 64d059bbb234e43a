// The model of `auto` can be shared: it keeps no training row, and answers as the blend does.

#include <semisup/auto.hpp>
#include <semisup/generate.hpp>

#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "data/rank_scores.hpp"
#include "model/kinds.hpp"
#include "numeric/view.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

const Auto undistilled{{.without = AutoPart::distillation}};

/// Calls visit(record, name, matrix) for every matrix in the tree.
void for_each_matrix(const Record& record, const auto& visit) {
  for (const auto& [name, value] : record.entries()) {
    if (const auto* dense = std::get_if<arma::mat>(&value)) visit(record, name, *dense);
    if (const auto* sparse = std::get_if<arma::sp_mat>(&value))
      visit(record, name, arma::mat(*sparse));
    if (const auto* children = std::get_if<std::vector<Record>>(&value)) {
      for (const Record& child : *children) for_each_matrix(child, visit);
    }
  }
}

/// The greatest correlation of a row with a line of the matrix, both less the rows' mean or not.
double resemblance(const arma::mat& rows, const arma::mat& lines) {
  if (lines.n_rows != rows.n_rows) return 0;
  const arma::vec mean = arma::mean(rows, 1);
  const arma::mat centered = arma::normalise(rows.each_col() - mean);
  return std::max(arma::abs(centered.t() * arma::normalise(lines)).max(),
                  arma::abs(centered.t() * arma::normalise(lines.each_col() - mean)).max());
}

/// Of any row with any line that the model stores: as it is, or as a kernel's rank scores.
double resemblance(const arma::mat& rows, const Model& model) {
  double most = 0;
  for_each_matrix(to_record(model), [&](const Record& record, const std::string& name,
                                        const arma::mat& matrix) {
    most = std::max({most, resemblance(rows, matrix), resemblance(rows, matrix.t())});
    if (name != "landmarks" || record.count("dimensions") != rows.n_rows) return;
    const RankScores ranks(record.child("ranks"));
    most = std::max(most,
                    resemblance(ranks(rows.rows(record.indices("used", rows.n_rows))), matrix.t()));
  });
  return most;
}

/// The same for whole rows, and for their wide columns, which a view may take alone.
double resemblance(const Problem& problem, const Model& model) {
  const arma::mat rows = to_dense(problem.features);
  double most = resemblance(rows, model);
  for (const ColumnSpan& span : problem.columns) {
    if (span.kind == ColumnKind::category) continue;
    most = std::max(most, resemblance(rows.rows(span.first, span.first + span.count - 1), model));
  }
  return most;
}

/// How many of the model's numbers are cells that no other row has.
std::size_t copied_cells(const arma::mat& rows, const Model& model) {
  std::map<double, std::size_t> counts;
  for (const double cell : rows) ++counts[cell];
  std::size_t copied = 0;
  for_each_matrix(to_record(model),
                  [&](const Record&, const std::string&, const arma::mat& matrix) {
                    copied += std::ranges::count_if(matrix, [&](double value) {
                      const auto found = counts.find(value);
                      return found != counts.end() && found->second == 1;
                    });
                  });
  return copied;
}

/// Three classes in turn, with one label each. Every kind of column tells the class.
Problem problem_of(const std::vector<ColumnKind>& kinds, std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  arma::mat samples(0, rows);
  std::vector<ColumnSpan> columns;
  for (const ColumnKind kind : kinds) {
    const bool dense = kind == ColumnKind::number || kind == ColumnKind::embedding;
    arma::mat block =
        dense ? random.normal(60, rows) : arma::mat(kind == ColumnKind::text ? 300 : 4, rows);
    for (std::size_t row = 0; row < rows; ++row) {
      if (dense) {
        block.col(row).subvec(10 * (row % 3), arma::size(10, 1)) += 1.5;
      } else if (kind == ColumnKind::category) {
        block(row % 3 + random.below(2), row) = 1;
      } else {
        for (int word = 0; word < 20; ++word) block(80 * (row % 3) + random.below(140), row) = 1;
      }
    }
    columns.push_back({"column", kind, samples.n_rows, block.n_rows});
    samples = arma::join_cols(samples, block);
  }
  std::vector<Label> labels(rows);
  for (std::size_t row = 0; row < 3; ++row) labels[row] = row;
  const bool sparse = kinds.back() == ColumnKind::text;
  return {.features = sparse ? Features(arma::sp_mat(samples)) : Features(samples),
          .labels = labels,
          .columns = columns};
}

Labels classes_in_turn(std::size_t rows) {
  std::vector<Label> labels(rows);
  for (std::size_t row = 0; row < rows; ++row) labels[row] = row % 3;
  return labels;
}

bool tells_of(const Remarks& remarks, std::string_view words) {
  return std::ranges::any_of(remarks, [&](const Remark& remark) {
    return remark.text().find(words) != std::string::npos;
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(distillation)

BOOST_AUTO_TEST_CASE(no_training_row_is_in_the_model_and_the_answers_stay) {
  using enum ColumnKind;
  for (const std::vector<ColumnKind>& kinds : std::vector<std::vector<ColumnKind>>{
           {number}, {number, category}, {text}, {number, category, embedding, text}}) {
    const Problem problem = problem_of(kinds, 300, 1);
    const arma::mat rows = to_dense(problem.features);
    const Fit fit = Auto{}.fit(problem);
    const Fit blend = undistilled.fit(problem);
    BOOST_TEST(distance(fit.probabilities, blend.probabilities) == 0);

    BOOST_TEST(fit.model->kept_rows() == 0U);
    BOOST_TEST(copied_cells(rows, *fit.model) == 0U);
    BOOST_TEST(resemblance(problem, *fit.model) < 0.9);
    // The search does find rows where there are some.
    BOOST_TEST(blend.model->kept_rows() >= 300U);
    BOOST_TEST(resemblance(problem, *blend.model) > 0.999);

    const Features fresh = problem_of(kinds, 600, 2).features;
    const arma::mat answers = fit.model->predict(fresh);
    BOOST_TEST(accuracy(answers, classes_in_turn(600)) >
               accuracy(blend.model->predict(fresh), classes_in_turn(600)) - 0.03);
    BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(fresh), answers) == 0);
  }
}

BOOST_AUTO_TEST_CASE(the_student_follows_curved_borders) {
  for (const char* shape : {"two-moons", "circles"}) {
    const Fit fit = Auto{}.fit(generate(shape, {.rows = 600, .labels_per_class = 1}));
    const Problem fresh = generate(shape, {.rows = 600, .seed = 1});
    BOOST_TEST(accuracy(fit.model->predict(fresh.features), fresh.labels) > 0.98);
  }
}

BOOST_AUTO_TEST_CASE(a_forest_follows_the_fine_borders_that_many_labels_draw) {
  // Narrow stripes in one of six columns.
  const auto stripes = [](std::uint64_t seed) {
    const arma::mat samples = Random(seed).normal(6, 800);
    std::vector<Label> labels;
    for (const double x : samples.row(0)) labels.emplace_back(std::sin(9 * x) > 0 ? 1 : 0);
    return Problem{samples, labels};
  };
  const Problem problem = stripes(1);
  const Problem fresh = stripes(2);
  const ModelPtr model = Auto{}.fit(problem).model;
  BOOST_TEST(accuracy(model->predict(fresh.features), fresh.labels) >
             accuracy(undistilled.fit(problem).model->predict(fresh.features), fresh.labels) -
                 0.05);
  BOOST_TEST(to_record(*model).children("members").at(1).kind() == "forest");
  BOOST_TEST(copied_cells(problem.features.dense(), *model) == 0U);
}

BOOST_AUTO_TEST_CASE(a_row_that_is_alone_in_its_class_is_left_out_or_counted) {
  for (const std::size_t rows : {300, 30}) {
    arma::mat samples = problem_of({ColumnKind::number}, rows, 3).features.dense();
    samples.col(3) = 5 * Random(4).normal(60, 1);
    std::vector<Label> labels(rows);
    for (std::size_t row = 0; row < 19; ++row) labels[row] = row == 3 ? 3 : row % 3;
    const Fit fit = Auto{}.fit({samples, labels});
    BOOST_TEST_REQUIRE(arma::accu(arma::index_max(fit.probabilities, 0) == 3) == 1U);
    BOOST_TEST(fit.model->kept_rows() == (rows == 300 ? 0U : 1U));
    BOOST_TEST(tells_of(fit.summary.notes, "1 class has only one row"));
  }
}

BOOST_AUTO_TEST_CASE(a_student_that_cannot_learn_says_so) {
  // No word is in five rows, and there are too many for a forest.
  arma::sp_mat words(300, 8);
  for (std::size_t row = 0; row < 8; ++row) words(row % 2, row) = words(10 + row, row) = 1;
  const Problem problem{words, {0, 1, 0, 1, 0, 1, unlabeled, unlabeled}};
  BOOST_TEST(tells_of(Auto{}.fit(problem).summary.warnings, "without=distillation"));
  BOOST_TEST(!tells_of(undistilled.fit(problem).summary.warnings, "without=distillation"));
}

BOOST_AUTO_TEST_CASE(a_named_method_counts_the_rows_that_it_keeps) {
  const Problem problem = generate("two-moons", {.rows = 80, .labels_per_class = 6});
  const std::map<std::string, std::size_t> kept{{"logistic", 0},
                                                {"forest", 0},
                                                {"knn", 12},
                                                {"kernel-logistic", 12},
                                                {"spreading", 80},
                                                {"self-training:base=logistic", 0},
                                                {"svm:kernel=rbf,landmarks=30", 30}};
  for (const auto& [spec, rows] : kept) {
    const ModelPtr model = make_learner(spec)->fit(problem).model;
    BOOST_TEST(model->kept_rows() == rows, spec);
    BOOST_TEST(load_model(to_record(*model))->kept_rows() == rows, spec);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
