#include <boost/test/data/test_case.hpp>
#include <semisup/gaussian.hpp>
#include <semisup/generate.hpp>
#include <semisup/pipeline.hpp>

#include "generative/mixed_tables.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// Row i is of class i % classes, and is what `make` makes of that class and of Gaussian noise.
Problem made_of(std::size_t dimensions, std::size_t rows, std::size_t classes, std::uint64_t seed,
                const std::function<arma::vec(std::size_t, arma::vec, Random&)>& make) {
  Random random(seed, "search");
  arma::mat samples = random.normal(dimensions, rows);
  std::vector<Label> truth(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    truth[i] = i % classes;
    samples.col(i) = make(i % classes, samples.col(i), random);
  }
  return {samples, truth};
}

/// All columns follow one large factor, and the classes differ in a small contrast.
Problem shared_factor(double gaps) {
  return made_of(6, 400, 2, 1, [&](std::size_t k, arma::vec x, Random& random) {
    x += 40 * random.normal(1, 1)[0] + 2.5 * k * arma::vec{1, -1, 1, -1, 1, -1};
    return x.transform(
        [&](double value) { return random.uniform() < gaps ? arma::datum::nan : value; });
  });
}

/// Breiman's waves: each class mixes two of three shapes, so the rows fill a triangle whose sides
/// are the classes and whose corners look like clusters.
Problem waves(std::uint64_t seed) {
  return made_of(
      21, 1500, 3, seed, [](std::size_t k, const arma::vec& noise, Random& random) -> arma::vec {
        const auto shape = [](std::size_t n) -> arma::vec {
          return arma::clamp(6 - arma::abs(arma::regspace(0, 20) - (6.0 + 4 * (n % 3))), 0, 6);
        };
        const double share = random.uniform();
        return share * shape(k) + (1 - share) * shape(k + 1) + noise;
      });
}

bool says_contradicted(const Summary& summary) {
  return std::ranges::any_of(summary.notes, [](const Remark& note) {
    return note.text().starts_with("the labels contradict the clusters");
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mixture_search)

BOOST_DATA_TEST_CASE(a_class_in_a_narrow_direction_is_found,
                     std::vector<std::string>({"em", "lda", "em:unlabeled-weight=1"}), spec) {
  for (const double gaps : {0.0, 0.1}) {
    const Problem all = shared_factor(gaps);
    const Problem problem = with_first_labels(all, 40);
    BOOST_TEST(accuracy(make_learner(spec)->fit(problem).probabilities, all.labels) > 0.95, gaps);
  }
}

BOOST_AUTO_TEST_CASE(a_sphere_would_hide_that_direction) {
  const Problem all = shared_factor(0);
  BOOST_TEST(accuracy(Lda{{.covariance_prior = CovariancePrior::weak}}
                          .fit(with_first_labels(all, 40))
                          .probabilities,
                      all.labels) < 0.9);
}

// With 30 labels of these waves, scikit-learn's logistic regression is 77% right.
BOOST_AUTO_TEST_CASE(classes_that_are_not_the_clusters_follow_the_labels) {
  constexpr std::size_t draws = 10;
  double right = 0;
  for (std::uint64_t seed = 0; seed < draws; ++seed) {
    const Problem all = waves(seed);
    right +=
        accuracy(GaussianEm{}.fit(with_first_labels(all, 30)).probabilities, all.labels) / draws;
  }
  BOOST_TEST(right > 0.75);
}

BOOST_AUTO_TEST_CASE(it_says_when_the_labels_contradict_the_clusters) {
  const Fit crossed = GaussianEm{}.fit(with_first_labels(waves(0), 90));
  BOOST_TEST(says_contradicted(crossed.summary));
  BOOST_TEST(!crossed.model_as<GaussianModel>().summary()->worth.has_value());
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Problem problem =
        generate("gaussians", {.rows = 600, .labels_per_class = 20, .dimensions = 6, .seed = seed});
    BOOST_TEST(!says_contradicted(GaussianEm{}.fit(problem).summary));
  }
}

BOOST_DATA_TEST_CASE(auto_finds_a_class_inside_another, std::vector<std::string>({"em", "lda"}),
                     method) {
  const Problem all = made_of(
      10, 600, 2, 2,
      [](std::size_t k, const arma::vec& x, Random&) -> arma::vec { return (1.0 + 2 * k) * x; });
  const Fit fit = make_learner(method + ":covariance=auto")->fit(with_first_labels(all, 40));
  BOOST_TEST(accuracy(fit.probabilities, all.labels) > 0.93);
  const MixtureSummary summary = fit.model_as<GaussianModel>().summary().value();
  BOOST_TEST(summary.tried.size() == 5);
  const TriedStructure best = std::ranges::min(summary.tried, {}, &TriedStructure::loss);
  BOOST_TEST(fit.summary.method.find(best.spec) != std::string::npos);
  BOOST_TEST(best.bic == summary.bic());
}

BOOST_DATA_TEST_CASE(auto_finds_classes_of_two_clusters, std::vector<std::string>({"em", "lda"}),
                     method) {
  const Problem all =
      made_of(2, 400, 2, 3, [](std::size_t k, const arma::vec& x, Random& random) -> arma::vec {
        const std::size_t side = random.below(2);
        return x + 6 * arma::vec{1.0 * side, 1.0 * (side ^ k)};
      });
  const Fit fit = make_learner(method + ":components=auto")->fit(with_first_labels(all, 40));
  BOOST_TEST(accuracy(fit.probabilities, all.labels) > 0.97);
  BOOST_TEST(fit.model_as<GaussianModel>().priors().n_elem == 4);
}

BOOST_AUTO_TEST_CASE(auto_stays_with_one_shared_gaussian_where_that_is_the_truth) {
  const Problem problem =
      generate("gaussians", {.rows = 400, .labels_per_class = 10, .dimensions = 4});
  const Fit fit = make_learner("em:covariance=auto,components=auto")->fit(problem);
  BOOST_TEST(fit.summary.method.find("covariance=shared,components=1") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(with_one_label_a_class_the_structures_have_no_loss) {
  const Fit fit =
      make_learner("em:covariance=auto")->fit(with_first_labels(mixed_table("n", 200, 1), 3));
  BOOST_TEST(fit.summary.method.find("covariance=shared") != std::string::npos);
  BOOST_TEST(!fit.model_as<GaussianModel>().summary()->tried.at(4).loss.has_value());
}

BOOST_DATA_TEST_CASE(the_resolved_spec_gives_the_same_fit, std::vector<std::string>({"n", "cngt"}),
                     kinds) {
  const Problem problem = with_first_labels(mixed_table(kinds, 150, 2), 30);
  for (const char* spec : {"em", "lda", "em:covariance=auto,components=auto", "em:rank=2"}) {
    const Fit fit = make_learner(spec)->fit(problem);
    BOOST_TEST(distance(make_learner(fit.summary.method)->fit(problem).probabilities,
                        fit.probabilities) < 1e-9,
               spec);
  }
}

BOOST_AUTO_TEST_CASE(the_estimate_of_accuracy_does_not_rest_on_the_search_s_own_folds) {
  const Problem problem = with_first_labels(mixed_table("n", 150, 4), 30);
  const arma::mat own = GaussianEm{}.fit(problem).held_out;
  const Fit assessed =
      Pipeline{{.method = make_learner("em"), .scale = Scale::none, .assess = true}}.fit(problem);
  BOOST_TEST_REQUIRE(own.n_cols == 30);
  BOOST_TEST(distance(assessed.held_out, own) > 0.01);
}

BOOST_AUTO_TEST_CASE(a_wide_table_has_a_low_rank_and_all_its_means) {
  Random random(6);
  const arma::mat means = 0.4 * random.normal(300, 3);
  const Problem all = made_of(
      300, 300, 3, 6,
      [&](std::size_t k, const arma::vec& x, Random&) -> arma::vec { return x + means.col(k); });
  const Fit fit = GaussianEm{{.unlabeled_weight = 1}}.fit(with_first_labels(all, 30));
  BOOST_TEST(fit.summary.method.find("rank=128") != std::string::npos);
  BOOST_TEST(accuracy(fit.probabilities, all.labels) > 0.99);
  const auto& model = fit.model_as<GaussianModel>();
  const double held =
      arma::accu(arma::abs(model.means() - means) < 1.645 * model.summary()->mean_errors) / 900.0;
  BOOST_TEST((held > 0.85 && held < 0.95), held);
  // Every row's own class is all but certain, so the labels add nothing to its density.
  BOOST_TEST(model.summary()->log_likelihood == arma::accu(model.log_densities(all.features)),
             boost::test_tools::tolerance(1e-4));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
