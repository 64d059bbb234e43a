#include <boost/test/data/test_case.hpp>
#include <numbers>
#include <semisup/gaussian.hpp>
#include <semisup/model_file.hpp>
#include <semisup/pipeline.hpp>

#include "generative/iris_oracle.hpp"
#include "generative/mixed_tables.hpp"

namespace semisup::testing {
namespace {

const std::string textbook = "em:shrinkage=0,unlabeled-weight=1,fixed-priors=false";

std::shared_ptr<const GaussianModel> gaussians(const std::string& spec, const Problem& problem,
                                               Scale scale = Scale::standard) {
  return gaussians_of(
      {Pipeline{{.method = make_learner(spec), .scale = scale}}.fit(problem).model});
}

/// Rows of random classes around these means, with correlated noise. The first `labels` are
/// labeled.
Problem around(const arma::mat& means, std::size_t rows, std::size_t labels, Random& random) {
  arma::mat samples = arma::chol(0.6 * arma::eye(means.n_rows, means.n_rows) + 0.4, "lower") *
                      random.normal(means.n_rows, rows);
  std::vector<Label> given(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::size_t k = i < means.n_cols ? i : random.below(means.n_cols);
    samples.col(i) += means.col(k);
    if (i < labels) given[i] = k;
  }
  return {samples, given};
}

/// How often a 90% interval holds the true mean.
double coverage(const std::string& spec, const arma::mat& means,
                const std::function<Problem(Random&)>& draw) {
  constexpr std::size_t draws = 150;
  Random random(1, spec);
  const LearnerPtr learner = make_learner(spec);
  double held = 0;
  for (std::size_t i = 0; i < draws; ++i) {
    const auto model = gaussians_of({learner->fit(draw(random), {.threads = 1}).model});
    held += arma::accu(arma::abs(model->means() - means) <=
                       1.645 * model->summary().value().mean_errors);
  }
  return held / draws / means.n_elem;
}

const arma::mat overlapping_means{{0, 2.5, 0}, {0, 0, 2.5}, {0, 0.5, 0}, {0, 0, 0}};

}  // namespace

BOOST_AUTO_TEST_SUITE(gaussian_parameters)

BOOST_AUTO_TEST_CASE(each_structure_agrees_with_mclust_in_the_tables_units) {
  const std::string file = iris_oracle + "expected_structures.csv";
  const arma::mat expected = read_numbers(file, 1, 63);
  BOOST_TEST_REQUIRE(expected.n_cols == 5);
  for (std::size_t line = 0; const auto& cells : read_cells(file)) {
    BOOST_TEST_CONTEXT(cells[0]) {
      // A sphere is one only in the units in which it was fitted.
      const auto model =
          gaussians(textbook + ",tolerance=1e-10,covariance=" + cells[0], oracle_problem(),
                    cells[0] == "spherical" ? Scale::none : Scale::standard);
      const arma::vec own = expected.col(line++);
      const MixtureSummary summary = model->summary().value();
      BOOST_TEST(std::abs(summary.log_likelihood - own[0]) < 1e-6);
      BOOST_TEST(summary.parameters == own[1]);
      BOOST_TEST(std::abs(summary.bic() + own[2]) < 1e-6);
      BOOST_TEST(distance(model->means().as_col(), own.subvec(3, 14)) < 1e-5);
      for (std::size_t k = 0; k < 3; ++k)
        BOOST_TEST(distance(model->covariance(k).as_col(), own.subvec(15 + 16 * k, 30 + 16 * k)) <
                   1e-5);
    }
  }
}

BOOST_DATA_TEST_CASE(the_likelihood_follows_from_the_parameters,
                     std::vector<std::string>({"em", "lda", "em:covariance=per-class"}), spec) {
  Problem problem = with_first_labels(mixed_table("cng", 90, 3), 24);
  arma::mat samples = problem.features.dense();
  samples.row(3) = 1000 * samples.row(3) + 50;
  problem.features = samples;
  const auto model = gaussians(spec, problem);
  const arma::vec densities = model->log_densities(problem.features);
  double total = 0;
  for (std::size_t i = 0; i < samples.n_cols; ++i) {
    const arma::vec numbers = samples.col(i).tail(3);
    const arma::uvec known = arma::find_finite(numbers);
    arma::vec joint = model->priors();
    for (std::size_t k = 0; k < 3; ++k) {
      const arma::vec mean = model->means().col(k);
      joint[k] *= arma::any(samples.col(i).head(3))
                      ? arma::dot(samples.col(i).head(3), mean.head(3))
                      : 1 - arma::accu(mean.head(3));
      if (known.empty()) continue;
      const arma::mat covariance = model->covariance(k)(known, known);
      const arma::vec offset = (numbers - mean.tail(3)).eval()(known);
      joint[k] *= std::exp(-arma::dot(offset, arma::solve(covariance, offset)) / 2) /
                  std::sqrt(arma::det(2 * std::numbers::pi * covariance));
    }
    BOOST_TEST(std::abs(densities[i] - std::log(arma::accu(joint))) < 1e-8);
    total += std::log(problem.labels[i] ? joint[*problem.labels[i]] : arma::accu(joint));
  }
  BOOST_TEST(std::abs(model->summary()->log_likelihood - total) < 1e-7);
  // Two shares; three means and three rates in each class; six elements of each covariance.
  BOOST_TEST(model->summary()->parameters == 2 + 3 * 6 + 6 * model->covariances());
}

BOOST_DATA_TEST_CASE(coefficients_and_discriminants_follow_from_the_parameters,
                     std::vector<std::string>({"em:normal-scores=false", "lda:rank=3"}), spec) {
  const Problem problem = oracle_problem();
  const arma::mat& samples = problem.features.dense();
  const auto model = gaussians(spec, problem);
  const arma::mat precision = model->covariance(0).i();
  arma::mat joint(3, samples.n_cols);
  for (std::size_t k = 0; k < 3; ++k) {
    const arma::mat offsets = samples.each_col() - model->means().col(k);
    joint.row(k) = model->priors()[k] * std::sqrt(arma::det(precision / 2 / std::numbers::pi)) *
                   arma::exp(-arma::sum(offsets % (precision * offsets), 0) / 2);
  }
  BOOST_TEST(distance(model->log_densities(problem.features), arma::log(arma::sum(joint, 0)).t()) <
             1e-8);
  BOOST_TEST(distance(model->predict(problem.features), arma::normalise(joint, 1)) < 1e-9);
  const arma::mat linear =
      arma::exp(model->coefficients() * arma::join_cols(samples, arma::ones(1, 150)));
  BOOST_TEST(distance(arma::normalise(linear, 1), arma::normalise(joint, 1)) < 1e-9);

  // The map is affine, so the images of the origin and the unit vectors give its matrix.
  const arma::mat images =
      model->discriminants(arma::mat(arma::join_rows(arma::eye(4, 4), arma::zeros(4))));
  const arma::mat axes = images.head_cols(4).eval().each_col() - images.col(4);
  BOOST_TEST(distance(axes * model->covariance(0) * axes.t(), arma::eye(2, 2)) < 1e-8);
  const arma::mat centers = model->discriminants(model->means());
  const arma::mat between = centers * arma::diagmat(model->priors()) * centers.t();
  BOOST_TEST((std::abs(between(0, 1)) < 1e-8 && between(0, 0) > between(1, 1)));
  const arma::vec apart = model->means().col(1) - model->means().col(2);
  BOOST_TEST(std::abs(arma::norm(centers.col(1) - centers.col(2)) -
                      std::sqrt(arma::dot(apart, precision * apart))) < 1e-8);
}

BOOST_AUTO_TEST_CASE(with_all_labels_the_errors_are_the_textbook_s) {
  Random random(2);
  const Problem problem = around(100 * overlapping_means, 600, 600, random);
  const auto model = gaussians("lda:shrinkage=0", problem);
  const arma::rowvec counts = arma::conv_to<arma::rowvec>::from(problem.labels.counts());
  const arma::mat expected = arma::sqrt(model->covariance(0).diag() * (600.0 / 597) * (1 / counts));
  BOOST_TEST(distance(model->summary()->mean_errors / expected, arma::ones(4, 3)) < 1e-3);
}

BOOST_DATA_TEST_CASE(intervals_hold_nine_times_in_ten,
                     std::vector<std::string>({textbook, textbook + ",covariance=per-class",
                                               "em:unlabeled-weight=0.1,covariance-prior=weak"}),
                     spec) {
  const double held = coverage(spec, overlapping_means, [](Random& random) {
    return around(overlapping_means, 600, 60, random);
  });
  BOOST_TEST((held > 0.86 && held < 0.94), held);
}

BOOST_AUTO_TEST_CASE(intervals_allow_for_gaps_and_groups) {
  const std::string spec = "lda:covariance-prior=weak";
  const double with_gaps = coverage(spec, overlapping_means, [](Random& random) {
    Problem problem = around(overlapping_means, 150, 150, random);
    problem.features = arma::mat(problem.features.dense()).transform([&](double x) {
      return random.uniform() < 0.4 ? arma::datum::nan : x;
    });
    return problem;
  });
  BOOST_TEST((with_gaps > 0.86 && with_gaps < 0.94), with_gaps);
  const double with_groups = coverage(spec, overlapping_means, [](Random& random) {
    const arma::uvec subjects = sequence(360) / 4;
    Problem problem = around(overlapping_means, 90, 90, random).select(subjects);
    problem.features = arma::mat(problem.features.dense() + random.normal(4, 360) / 2);
    problem.groups = subjects;
    return problem;
  });
  BOOST_TEST((with_groups > 0.86 && with_groups < 0.94), with_groups);
}

BOOST_AUTO_TEST_CASE(one_label_a_class_gives_no_errors) {
  Random random(3);
  BOOST_TEST(
      gaussians("lda", around(overlapping_means, 50, 3, random))->summary()->mean_errors.empty());
}

// With one number and equal shares, the border is at −b₀/b₁ of the log odds. Its variance from n
// unlabeled rows is read off the curvature of their likelihood, and from l labeled ones is known.
BOOST_AUTO_TEST_CASE(the_worth_of_the_unlabeled_rows_is_their_relative_efficiency) {
  constexpr double apart = 3;
  const arma::vec x = arma::linspace(-10, 10, 4001);
  const auto density = [&](const arma::vec& p) -> arma::vec {
    return p[0] * arma::normpdf(x, p[1], p[3]) + (1 - p[0]) * arma::normpdf(x, p[2], p[3]);
  };
  const auto border = [](const arma::vec& p) {
    return (p[1] + p[2]) / 2 + p[3] * p[3] * std::log(p[0] / (1 - p[0])) / (p[2] - p[1]);
  };
  const arma::vec truth{0.5, -apart / 2, apart / 2, 1};
  arma::mat slopes(x.n_elem, 4);
  arma::vec gradient(4);
  for (std::size_t j = 0; j < 4; ++j) {
    const arma::vec step = 1e-5 * arma::eye(4, 4).eval().col(j);
    slopes.col(j) =
        (density(truth + step) - density(truth - step)) / 2e-5 / arma::sqrt(density(truth));
    gradient[j] = (border(truth + step) - border(truth - step)) / 2e-5;
  }
  const arma::mat unlabeled_row = slopes.t() * slopes * (x[1] - x[0]);
  const arma::mat labeled_row = arma::diagmat(arma::vec{4, 0.5, 0.5, 2});
  const double alone = arma::dot(gradient, arma::solve(200 * labeled_row, gradient));
  const double together =
      arma::dot(gradient, arma::solve(200 * labeled_row + 7800 * unlabeled_row, gradient));

  Random random(4);
  const auto model = gaussians(textbook, around(arma::mat{{0, apart}}, 8000, 200, random));
  BOOST_TEST(model->summary()->worth.value() == 200 * (alone / together - 1),
             boost::test_tools::tolerance(0.15));
}

BOOST_AUTO_TEST_CASE(changes_are_counted_against_the_labels_alone) {
  const Problem problem = oracle_problem();
  const auto model = gaussians(textbook, problem);
  const auto alone = gaussians("lda:shrinkage=0", problem);
  BOOST_TEST(distance(model->labels_alone()->means(), alone->means()) < 1e-9);
  const auto before = winners(alone->predict(problem.features));
  const auto after = winners(model->predict(problem.features));
  arma::umat changes(3, 3);
  for (const std::size_t row : problem.labels.unlabeled_rows())
    changes(before[row], after[row]) += before[row] != after[row] ? 1 : 0;
  const MixtureSummary summary = model->summary().value();
  BOOST_TEST(summary.changed() > 0);
  BOOST_TEST(arma::all(summary.lost == arma::sum(changes, 1) &&
                       summary.gained == arma::sum(changes, 0).t()));
  const arma::mat shifts = model->means() - alone->means();
  BOOST_TEST(distance(summary.moved, arma::sqrt(arma::diagvec(
                                         shifts.t() * model->covariance(0).i() * shifts))) < 1e-8);
}

BOOST_AUTO_TEST_CASE(a_saved_model_keeps_its_summary_and_no_fit_to_the_labels) {
  const Fit fit =
      Pipeline{{.method = make_learner("em:rank=3,components=auto"), .calibrate = true}}.fit(
          oracle_problem());
  const auto before = gaussians_of({fit.model});
  const auto after = gaussians_of(decode_model(encode_model({fit.model})));
  BOOST_TEST(distance(after->covariance(0), before->covariance(0)) == 0);
  BOOST_TEST(distance(after->summary()->mean_errors, before->summary()->mean_errors) == 0);
  BOOST_TEST(after->summary()->bic() == before->summary()->bic());
  BOOST_TEST(after->summary()->tried.at(1).loss.value() ==
             before->summary()->tried.at(1).loss.value());
  BOOST_TEST(after->labels_alone() == nullptr);
}

BOOST_AUTO_TEST_CASE(what_would_mislead_is_not_given) {
  const Problem problem = oracle_problem();
  BOOST_TEST(gaussians_of({Pipeline{{.method = make_learner("em"), .represent = "pca:dimensions=2"}}
                               .fit(problem)
                               .model}) == nullptr);
  BOOST_TEST(gaussians("logistic", problem) == nullptr);
  BOOST_TEST(!gaussians("self-training:base=lda", problem)->summary().has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
