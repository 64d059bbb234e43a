// EM on mixed columns, gaps, skewed numbers and outliers, and its choice of a weight.

#include <boost/test/data/test_case.hpp>
#include <numbers>
#include <semisup/gaussian.hpp>
#include <semisup/generate.hpp>

#include "data/targets.hpp"
#include "generative/mixed_tables.hpp"
#include "learners/generative/mixture_fitter.hpp"
#include "model/kinds.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

const std::vector<std::string> column_mixes{"n", "ng", "c", "t", "nc", "ngct"};

/// log π p(known numbers), components × rows, from the marginal density's definition.
arma::mat marginal_scores(const GaussianModel& model, const arma::mat& samples,
                          std::optional<double> degrees = {}) {
  arma::mat scores(model.priors().n_elem, samples.n_cols);
  for (std::size_t c = 0; c < scores.n_rows; ++c) {
    for (std::size_t i = 0; i < samples.n_cols; ++i) {
      const arma::vec offset = samples.col(i) - model.means().col(c);
      const arma::uvec known = arma::find_finite(offset);
      scores(c, i) = std::log(model.priors()[c]);
      if (known.empty()) continue;
      const arma::mat sigma = model.covariance(c)(known, known);
      const double square = arma::dot(offset(known), sigma.i() * offset(known));
      const double d = known.n_elem;
      scores(c, i) -= std::log(arma::det(std::numbers::pi * degrees.value_or(2) * sigma)) / 2;
      scores(c, i) += degrees ? std::lgamma((*degrees + d) / 2) - std::lgamma(*degrees / 2) -
                                    (*degrees + d) / 2 * std::log1p(square / *degrees)
                              : -square / 2;
    }
  }
  return scores;
}

double chosen_weight(const Fit& fit) {
  return dynamic_cast<const GaussianEm&>(*make_learner(fit.summary.method))
      .options()
      .unlabeled_weight.value();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mixed)

BOOST_DATA_TEST_CASE(the_objective_never_falls_with_any_parts, column_mixes, kinds) {
  std::uint64_t seed = 0;
  for (const std::string options :
       {"covariance=shared", "covariance=diagonal", "covariance=spherical", "covariance=per-class",
        "tails=student", "tails=student,covariance=per-class,components=2",
        "fixed-priors=false,shrinkage=0", "components=2", "assignment=hard", "init=random"}) {
    const Problem problem = with_first_labels(mixed_table(kinds, 150, ++seed), 18);
    const arma::vec trace(make_learner("em:unlabeled-weight=0.6,max-iterations=25," + options)
                              ->fit(problem)
                              .summary.objective);
    BOOST_TEST(arma::diff(trace).min() > -1e-9, options);
    BOOST_TEST(trace.back() > trace.front(), options);
  }
}

BOOST_DATA_TEST_CASE(storage_threads_saving_and_copies_change_nothing, column_mixes, kinds) {
  Problem problem = with_first_labels(mixed_table(kinds, 1100, 2), 30);
  const GaussianEm learner{{.max_iterations = 8}};
  const Fit fit = learner.fit(problem, {.threads = 1});
  BOOST_TEST(distance(learner.fit(problem, {.threads = 2}).probabilities, fit.probabilities) == 0);
  const Problem sparse =
      problem.with_features(arma::sp_mat(problem.features.dense()), problem.columns);
  BOOST_TEST(distance(learner.fit(sparse).probabilities, fit.probabilities) < 1e-9);
  BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(sparse.features),
                      fit.probabilities) < 1e-12);

  const arma::uvec heavy{0, 4, 8, 40, 41, 500};
  const Problem copies = problem.select(arma::join_cols(sequence(1100), heavy, heavy));
  problem.weights.ones(1100);
  problem.weights(heavy).fill(3);
  // A lone category has so few distinct rows that folds must part copies, and cannot part a weight.
  const GaussianEm same = kinds == "c" ? GaussianEm{{.unlabeled_weight = 0.1}} : learner;
  BOOST_TEST(distance(same.fit(problem).probabilities,
                      same.fit(copies).probabilities.head_cols(1100)) < 1e-8);
}

BOOST_AUTO_TEST_CASE(gaps_give_the_marginal_densities) {
  const Problem problem = with_first_labels(mixed_table("ng", 120, 3), 45);
  for (const Covariance covariance : {Covariance::shared, Covariance::per_class}) {
    for (const Tails tails : {Tails::gaussian, Tails::student}) {
      const Fit fit = GaussianEm{
          {.shrinkage = 0,
           .unlabeled_weight = 1,
           .covariance = covariance,
           .max_iterations = 5,
           .tails =
               tails}}.fit(problem);
      const arma::mat joint =
          arma::exp(marginal_scores(fit.model_as<GaussianModel>(), problem.features.dense(),
                                    tails == Tails::student ? std::optional(4.0) : std::nullopt));
      BOOST_TEST(distance(fit.probabilities, arma::normalise(joint, 1)) < 1e-10);
      double likelihood = 0;
      for (std::size_t i = 0; i < 120; ++i)
        likelihood += std::log(i < 45 ? joint(i % 3, i) : arma::accu(joint.col(i)));
      BOOST_TEST(std::abs(fit.summary.objective.back() - likelihood) < 1e-8);
    }
  }
}

// If only y has gaps, the likelihood factors into that of x and that of a regression of y on x and
// the class (Anderson 1957).
BOOST_AUTO_TEST_CASE(gaps_in_one_column_give_andersons_estimates) {
  const Problem whole = mixed_table("n", 90, 4);
  arma::mat samples = whole.features.dense().head_rows(2);
  const arma::vec x = samples.row(0).t();
  const arma::mat classes = arma::repmat(arma::eye(3, 3), 30, 1);
  const arma::uvec known = arma::find(x < 0.9);
  const arma::mat design = arma::join_rows(classes, x).eval().rows(known);
  const arma::vec y = samples.row(1).t().eval()(known);
  const arma::vec line = arma::solve(design, y);
  const arma::vec means = classes.t() * x / 30;
  const double variance = arma::mean(arma::square(x - classes * means));
  samples(arma::uvec{1}, arma::find(x >= 0.9)).fill(arma::datum::nan);

  const Fit fit = GaussianEm{{.shrinkage = 0, .tolerance = 1e-12, .max_iterations = 5000}}.fit(
      {samples, whole.labels});
  const auto& model = fit.model_as<GaussianModel>();
  BOOST_TEST(distance(model.means(), arma::join_rows(means, line.head(3) + line[3] * means).t()) <
             1e-8);
  const double residual = arma::mean(arma::square(y - design * line));
  const arma::mat sigma{{variance, line[3] * variance},
                        {line[3] * variance, residual + line[3] * line[3] * variance}};
  BOOST_TEST(distance(model.covariance(0), sigma) < 1e-8);
}

BOOST_AUTO_TEST_CASE(a_category_has_its_smoothed_shares) {
  // Half of all rows have a 1, so each class starts from 2.5 of 5.
  const Problem problem{.features = arma::mat{{1, 1, 1, 0, 0, 0}},
                        .labels = {0, 0, 1, 1, 1, unlabeled},
                        .columns = {{"yes", ColumnKind::category, 0, 1}}};
  const Fit fit = Lda{}.fit(problem);
  BOOST_TEST(distance(fit.model_as<GaussianModel>().means(), arma::mat{{4.5 / 7, 3.5 / 8}}) <
             1e-12);
  BOOST_TEST(std::abs(fit.probabilities(0, 5) - 2 * 2.5 / 7 / (2 * 2.5 / 7 + 3 * 4.5 / 8)) < 1e-12);
}

BOOST_AUTO_TEST_CASE(each_kind_of_column_adds_accuracy) {
  const auto right = [](const char* kinds) {
    const Problem truth = mixed_table(kinds, 900, 5);
    return accuracy(GaussianEm{}.fit(with_first_labels(truth, 60)).probabilities, truth.labels);
  };
  BOOST_TEST(right("ngc") > right("ng") + 0.02);
  BOOST_TEST(right("ngct") > right("ngc") + 0.02);
}

BOOST_AUTO_TEST_CASE(skewed_numbers_are_mapped_and_unequal_gaussian_classes_are_not) {
  const Problem truth = mixed_table("n", 900, 6);
  const Problem skewed =
      with_first_labels(truth, 60).with_features(arma::mat(arma::exp(2 * truth.features.dense())));
  const Fit fit = GaussianEm{}.fit(skewed);
  BOOST_TEST(fit.summary.notes.at(0).text() == "mapped 3 skewed columns to normal scores");
  BOOST_TEST(
      accuracy(fit.probabilities, truth.labels) >
      accuracy(GaussianEm{{.normal_scores = false}}.fit(skewed).probabilities, truth.labels) + 0.1);
  BOOST_TEST(distance(load_model(to_record(*fit.model))->predict(skewed.features),
                      fit.probabilities) == 0);
  BOOST_TEST(distance(arma::log(fit.model_as<GaussianModel>().means()) / 2, 1.5 * arma::eye(3, 3)) <
             0.35);

  arma::mat leaning = Random(1).normal(1, 1000);
  leaning.head_cols(100) += 8;
  std::vector<Label> labels(1000);
  labels.front() = 0;
  labels.back() = 1;
  BOOST_TEST(!GaussianEm{}.fit({leaning, labels}).summary.notes.at(0).text().starts_with("mapped"));
}

BOOST_AUTO_TEST_CASE(students_t_ignores_gross_outliers) {
  for (const double size : {30.0, 1e4}) {
    double clean = 0;
    double robust = 0;
    double plain = 0;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const Problem truth = mixed_table("n", 600, seed);
      Random random(seed);
      const arma::uvec order = random.permutation(600);
      arma::mat samples = truth.features.dense();
      samples.cols(order.head(30)) = size * (random.normal(3, 30) + seed % 2);
      const Problem problem = with_first_labels(truth, 30);
      const auto right = [&](Tails tails, const Features& features) {
        const Fit fit = GaussianEm{{.tails = tails}}.fit(problem.with_features(features));
        return accuracy(fit.probabilities.cols(order.tail(570)),
                        truth.labels.select(order.tail(570))) /
               4;
      };
      clean += right(Tails::student, truth.features);
      robust += right(Tails::student, samples);
      plain += right(Tails::gaussian, samples);
    }
    BOOST_TEST_MESSAGE("clean " << clean << ", t " << robust << ", Gaussian " << plain);
    BOOST_TEST(robust > clean - 0.02);
    BOOST_TEST(plain < clean - 0.05);
  }
}

BOOST_AUTO_TEST_CASE(the_weight_is_high_only_where_the_clusters_are_the_classes) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    // The first number has two clusters. The class is the cluster, or the sign of the second.
    arma::mat samples = Random(seed).normal(10, 1000);
    std::vector<Label> cluster(1000);
    std::vector<Label> sign(1000);
    for (std::size_t i = 0; i < 1000; ++i) {
      cluster[i] = i % 2;
      sign[i] = samples(1, i) + (i % 2 == 0 ? -0.5 : 0.5) > 0 ? 1 : 0;
      samples(0, i) += 6.0 * (i % 2);
    }
    const Fit agreeing = GaussianEm{}.fit({samples, Labels(cluster).keep(sequence(40))});
    BOOST_TEST(chosen_weight(agreeing) > 0.5);
    BOOST_TEST(agreeing.summary.notes.at(0).text().find("held-out labels") != std::string::npos);
    BOOST_TEST(chosen_weight(GaussianEm{}.fit({samples, Labels(sign).keep(sequence(40))})) < 0.07);
  }
}

// Every row of a two-level factorial design is equally far from the center.
BOOST_AUTO_TEST_CASE(the_weight_is_chosen_on_rows_of_equal_length) {
  arma::mat design(8, 256);
  std::vector<Label> truth(256);
  for (std::size_t i = 0; i < 256; ++i) {
    for (std::size_t j = 0; j < 8; ++j) design(j, i) = (i >> j) % 2 == 0 ? -1 : 1;
    truth[i] = design(0, i) + design(1, i) + design(2, i) > 0 ? 1 : 0;
  }
  const Fit fit = GaussianEm{}.fit({design, Labels(truth).keep(Random(1).sample(256, 40))});
  BOOST_TEST(fit.summary.figures.at("held_out_loss") < 0.4);
}

BOOST_AUTO_TEST_CASE(the_search_for_a_weight_holds_out_whole_groups) {
  // Twelve labeled groups of five near copies, whose classes owe nothing to their places.
  Random random(4);
  const arma::mat samples = arma::repelem(random.normal(30, 13), 1, 5) + random.normal(30, 65) / 10;
  std::vector<Label> labels(65);
  for (std::size_t i = 0; i < 60; ++i) labels[i] = i / 5 % 2;
  Problem problem{samples, labels};
  BOOST_TEST(GaussianEm{}.fit(problem).summary.figures.at("held_out_loss") < 0.1);
  problem.groups = sequence(65) / 5;
  BOOST_TEST(GaussianEm{}.fit(problem).summary.figures.at("held_out_loss") > 0.5);
}

BOOST_AUTO_TEST_CASE(a_start_from_responsibilities_begins_with_their_m_step) {
  const Problem truth = generate("gaussians", {.rows = 200, .dimensions = 4});
  const Problem few = generate("gaussians", {.rows = 200, .labels_per_class = 2, .dimensions = 4});
  for (const Covariance covariance : {Covariance::shared, Covariance::per_class}) {
    GaussianEmOptions options{
        .shrinkage = 0.1, .unlabeled_weight = 1, .covariance = covariance, .fixed_priors = false};
    const MixtureRows rows = MixtureRows::of(few, false, {});
    options.max_iterations = 0;
    const MixtureFitter fitter(options, rows, {});
    const ModelPtr started = fitter.model_of(fitter.refined(one_hot(truth.labels)).mixture);
    BOOST_TEST(distance(started->predict(few.features),
                        Lda{{0.1, covariance}}.fit(truth).probabilities) < 1e-10);
  }
}

BOOST_AUTO_TEST_CASE(the_safe_mode_is_never_less_likely_than_lda_whatever_the_classes_are) {
  std::size_t gains = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Problem problem = with_first_labels(mixed_table(seed % 4 == 1 ? "ng" : "n", 150, seed), 24);
    // The last two kinds are not Gaussian: cubed numbers, and curved classes.
    if (seed % 4 == 2) problem.features = arma::mat(arma::pow(problem.features.dense(), 3));
    if (seed % 4 == 3)
      problem = generate("two-moons", {.rows = 150, .labels_per_class = 6, .seed = seed});
    const GaussianEm learner{{.shrinkage = seed % 3 == 0 ? std::optional(0.0) : std::nullopt,
                              .covariance = seed < 8 ? Covariance::shared : Covariance::per_class,
                              .safe = true}};
    const Fit fit = learner.fit(problem);
    const Fit supervised = learner.counterpart()->fit(problem);
    const arma::mat& samples = problem.features.dense();
    const arma::mat contrast = marginal_scores(fit.model_as<GaussianModel>(), samples) -
                               marginal_scores(supervised.model_as<GaussianModel>(), samples);
    double worst = 0;
    for (std::size_t i = 0; i < 150; ++i)
      worst += problem.labels[i] ? contrast(*problem.labels[i], i) : contrast.col(i).min();
    BOOST_TEST_MESSAGE("seed " << seed << ": " << worst << " after " << fit.summary.iterations);
    BOOST_TEST(worst > -1e-9);
    BOOST_TEST(std::abs(worst - fit.summary.figures.at("least_gain")) < 1e-6 * (1 + worst));
    gains += worst > 1 ? 1 : 0;
  }
  BOOST_TEST(gains >= 10);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
