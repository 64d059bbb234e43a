#include <fmt/format.h>

#include <boost/test/data/test_case.hpp>
#include <numbers>
#include <semisup/gaussian.hpp>
#include <semisup/generate.hpp>
#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "generative/iris_oracle.hpp"
#include "model/mixture.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

const std::vector<std::string> covariance_kinds{"shared", "diagonal", "spherical", "per-class",
                                                "per-class-diagonal"};

Problem overlapping(std::size_t dimensions, std::size_t classes, std::uint64_t seed) {
  return generate("gaussians", {.rows = 203,
                                .labels_per_class = 4,
                                .dimensions = dimensions,
                                .classes = classes,
                                .seed = seed});
}

/// π N(x; μ, Σ) for each component and row, straight from the definition.
arma::mat joint_densities(const GaussianModel& model, const arma::mat& samples) {
  arma::mat joint(model.priors().n_elem, samples.n_cols);
  for (std::size_t c = 0; c < joint.n_rows; ++c) {
    const arma::mat covariance = model.covariance(c);
    const arma::mat offsets = samples.each_col() - model.means().col(c);
    joint.row(c) = model.priors()[c] / std::sqrt(arma::det(2 * std::numbers::pi * covariance)) *
                   arma::exp(-arma::sum(offsets % arma::solve(covariance, offsets), 0) / 2);
  }
  return joint;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(em)

BOOST_AUTO_TEST_CASE(reproduces_mclust_on_iris) {
  const std::string spec = "em:shrinkage=0,unlabeled-weight=1,fixed-priors=false";
  const Pipeline usual({.method = make_learner(spec), .scale = Scale::none});
  BOOST_TEST(std::abs(usual.fit(oracle_problem()).summary.objective.back() + 256.3627975406) <
             1e-9);

  const Fit fit = make_learner(spec + ",tolerance=1e-12,accelerate=false")->fit(oracle_problem());
  const auto& model = fit.model_as<GaussianModel>();
  const arma::rowvec trace(fit.summary.objective);
  const auto expected = [](const char* name, std::size_t first, std::size_t count) {
    return read_numbers(iris_oracle + "expected_" + name + ".csv", first, count);
  };
  BOOST_TEST(fit.summary.converged);
  BOOST_TEST(distance(trace.head(31), expected("trace", 1, 1)) < 1e-9);
  BOOST_TEST(distance(model.priors().t(), expected("priors", 1, 1)) < 1e-9);
  BOOST_TEST(distance(model.means(), expected("means", 1, 4)) < 1e-9);
  BOOST_TEST(distance(model.covariance(0), expected("covariance", 0, 4)) < 1e-9);
  BOOST_TEST(distance(fit.probabilities, expected("posteriors", 1, 3)) < 1e-9);
}

BOOST_DATA_TEST_CASE(the_objective_never_falls, covariance_kinds, covariance) {
  std::uint64_t seed = 0;
  for (const char* options : {"shrinkage=0.3", "fixed-priors=false", "assignment=hard",
                              "covariance-prior=total", "covariance-prior=strong", "components=3",
                              "components=2,assignment=hard,fixed-priors=false", "init=random",
                              "init=random,components=2,restarts=1", "shrinkage=0"}) {
    for (const std::size_t dimensions : {2, 7}) {
      ++seed;
      const auto learner =
          make_learner(fmt::format("em:max-iterations=40,unlabeled-weight={},covariance={},{}",
                                   dimensions == 2 ? 0.2 : 1, covariance, options));
      const arma::vec trace(
          learner->fit(overlapping(dimensions, 2 + seed % 3, seed), {seed}).summary.objective);
      BOOST_TEST(arma::diff(trace).min() > -1e-9, options << ", seed " << seed);
      BOOST_TEST(trace.back() > trace.front());
    }
  }
}

// The sizes cover every remainder of the kernel's tiles.
BOOST_DATA_TEST_CASE(objective_and_posteriors_match_the_definition, covariance_kinds, covariance) {
  for (const std::size_t classes : {2, 3, 4, 7}) {
    const Problem problem = overlapping(3 * classes - 4, classes, classes);
    const Fit fit = make_learner(
                        "em:shrinkage=0.1,unlabeled-weight=0.5,components=2,"
                        "max-iterations=3,covariance=" +
                        covariance)
                        ->fit(problem);
    const auto& model = fit.model_as<GaussianModel>();
    const arma::mat& samples = problem.features.dense();
    const arma::mat joint = model.votes() * joint_densities(model, samples);
    BOOST_TEST(distance(fit.probabilities, arma::normalise(joint, 1)) < 1e-10);

    double objective = 0;
    for (std::size_t i = 0; i < samples.n_cols; ++i) {
      const Label label = problem.labels[i];
      objective += label ? std::log(joint(*label, i)) : std::log(arma::accu(joint.col(i))) / 2;
    }
    const double prior_rows = (203 + 4 * classes) / 2.0 * 0.1 / 0.9;
    const double variance = arma::mean(arma::var(samples, 1, 1).as_col());
    for (std::size_t k = 0; k < (covariance.starts_with("per-class") ? classes : 1); ++k) {
      const arma::mat sigma = model.covariance(2 * k);
      objective -=
          prior_rows / 2 *
          (std::log(arma::det(2 * std::numbers::pi * sigma)) + variance * arma::trace(sigma.i()));
    }
    BOOST_TEST(std::abs(fit.summary.objective.back() - objective) < 1e-8);
  }
}

BOOST_DATA_TEST_CASE(without_unlabeled_weight_it_is_lda, covariance_kinds, covariance) {
  const Problem problem = overlapping(5, 3, 1);
  const LearnerPtr learner = make_learner("em:unlabeled-weight=0,covariance=" + covariance);
  BOOST_TEST(distance(learner->fit(problem).probabilities,
                      learner->counterpart()->fit(problem).probabilities) < 1e-10);
}

BOOST_AUTO_TEST_CASE(one_label_a_class_gives_the_pooled_variance_at_any_offset) {
  for (const double offset : {0.0, 1e9}) {
    for (const double shrinkage : {1e-9, 0.0}) {
      const arma::mat x = arma::mat{{0, 10, 1, 9, -1, 11}} + offset;
      const Labels labels{0, 1, unlabeled, unlabeled, unlabeled, unlabeled};
      const Fit fit = GaussianEm{{.shrinkage = shrinkage}}.fit({x, labels});
      const auto& model = fit.model_as<GaussianModel>();
      BOOST_TEST(distance(model.means() - offset, arma::mat{{0, 10}}) < 1e-6);
      BOOST_TEST(std::abs(model.covariance(0)[0] - 2.0 / 3) < 1e-6);
    }
  }
}

BOOST_AUTO_TEST_CASE(densities_from_the_total_covariance_equal_those_from_the_shared_one) {
  Random random(8);
  const arma::mat noise = random.normal(7, 20);
  const arma::vec shares{0.5, 0.3, 0.1};
  Mixture mixture{shares / 0.9, 3 * random.normal(7, 3), {noise * noise.t() / 20}};
  const auto from_total = [&] {
    const arma::mat between = mixture.means * arma::diagmat(arma::sqrt(shares));
    const Mixture whole{
        arma::ones(1), arma::zeros(7), {mixture.covariances[0] + between * between.t()}};
    return densities_within(densities_of(whole).value(), mixture, shares);
  };
  const Densities direct = densities_of(mixture).value();
  const Densities quick = from_total().value();
  BOOST_TEST(distance(quick.weights, direct.weights) < 1e-10);
  BOOST_TEST(distance(quick.bias, direct.bias) < 1e-10);
  BOOST_TEST(distance(quick.log_determinants, direct.log_determinants) < 1e-10);

  mixture.means *= 1e4;  // the difference of the two covariances would now lose eight digits
  BOOST_TEST(!from_total().has_value());
}

BOOST_AUTO_TEST_CASE(a_singular_covariance_names_the_remedy) {
  Problem problem = overlapping(3, 2, 1);
  const arma::mat& samples = problem.features.dense();
  problem.features = arma::mat(arma::join_cols(samples, samples.row(0)));
  BOOST_TEST(fails_with([&] { GaussianEm{{.shrinkage = 0}}.fit(problem); }, "raise shrinkage"));
  BOOST_TEST(GaussianEm{}.fit(problem).summary.converged);
}

BOOST_AUTO_TEST_CASE(free_priors_find_unequal_classes) {
  const Problem problem = generate("imbalanced", {.rows = 4000, .labels_per_class = 5});
  const Fit fit = GaussianEm{{.unlabeled_weight = 1, .fixed_priors = false}}.fit(problem);
  BOOST_TEST(distance(fit.model_as<GaussianModel>().priors(), arma::vec{0.9, 0.05, 0.05}) < 0.01);
}

BOOST_AUTO_TEST_CASE(components_follow_curved_classes) {
  const Problem problem = generate("two-moons", {.rows = 600, .labels_per_class = 30});
  const Labels truth = generate("two-moons", {.rows = 600}).labels;
  BOOST_TEST(accuracy(GaussianEm{}.fit(problem).probabilities, truth) < 0.92);
  BOOST_TEST(accuracy(GaussianEm{{.components = 6}}.fit(problem).probabilities, truth) > 0.97);
  BOOST_TEST(accuracy(ClusterThenLabel{{.clusters = 12}}.fit(problem).probabilities, truth) > 0.97);
}

BOOST_AUTO_TEST_CASE(restarts_keep_the_best_objective) {
  const Problem problem = overlapping(2, 6, 3);
  const auto best_of = [&](std::size_t restarts) {
    const GaussianEm learner{{.unlabeled_weight = 1,
                              .init = Init::random,
                              .restarts = restarts,
                              .max_iterations = 5,
                              .covariance_prior = CovariancePrior::weak}};
    return learner.fit(problem).summary.objective.back();
  };
  BOOST_TEST(best_of(8) >= best_of(3));
  BOOST_TEST(best_of(8) > best_of(0));
}

BOOST_AUTO_TEST_CASE(wide_sparse_features_are_reduced) {
  constexpr std::size_t words = 200'000;  // a covariance matrix would need 320 GB
  Random random(2);
  std::vector<Label> truth(120);
  arma::umat places(2, truth.size() * 12);
  for (std::size_t at = 0; at < places.n_cols; ++at) {
    truth[at / 12] = at / 12 % 2;
    places(0, at) = at % 2 == 0 ? random.below(words) : 10 * *truth[at / 12] + random.below(10);
    places(1, at) = at / 12;
  }
  const arma::sp_mat counts(true, places, arma::ones(places.n_cols), words, 120);
  const Fit fit = GaussianEm{}.fit({counts, Labels(truth).keep({0, 1, 2, 3})});
  BOOST_TEST(accuracy(fit.model->predict(counts), truth) == 1);
  BOOST_TEST(fit.summary.notes.at(0).text().starts_with("the classes differ in the "));
}

BOOST_AUTO_TEST_CASE(running_out_of_iterations_is_a_warning) {
  const Summary summary = GaussianEm{{.max_iterations = 2}}.fit(overlapping(4, 3, 1)).summary;
  BOOST_TEST(!summary.converged);
  BOOST_TEST(summary.objective.size() == 3);
  BOOST_TEST(summary.warnings.at(0).text().starts_with("not converged after 2 iterations"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
