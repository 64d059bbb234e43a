#include <boost/test/data/test_case.hpp>
#include <semisup/generate.hpp>
#include <semisup/method.hpp>

#include "core/random.hpp"
#include "numeric/view.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

const std::vector<std::string> weighted_specs{
    "em", "lda", "cluster-then-label", "naive-bayes", "em:covariance=per-class", "em:components=2"};

}  // namespace

BOOST_DATA_TEST_CASE(a_weight_of_three_is_three_copies, weighted_specs, spec) {
  Problem problem = generate("gaussians", {.rows = 150, .labels_per_class = 6, .dimensions = 4});
  problem.features = arma::mat(arma::exp(problem.features.dense() / 2));
  const arma::uvec heavy = Random(1).sample(150, 60);
  const Problem copies = problem.select(arma::join_cols(sequence(150), heavy, heavy));
  problem.weights.ones(150);
  problem.weights(heavy).fill(3);
  const LearnerPtr learner = make_learner(spec);
  BOOST_TEST(distance(learner->fit(problem).probabilities,
                      learner->fit(copies).probabilities.head_cols(150)) < 1e-7);
}

}  // namespace semisup::testing
