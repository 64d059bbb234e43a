#include "learners/supervised/kernel_features.hpp"

#include "core/fail.hpp"
#include "learners/supervised/trees.hpp"
#include "numeric/exp_simd.hpp"

namespace semisup {
namespace {

/// The prior variances of a score's curved and linear parts.
constexpr double curved_variance = 12;
constexpr double linear_variance = 3;
/// The importances are sums over the trees' examples, so many examples need few trees.
constexpr std::size_t importance_draws = 10'000;
/// Importances from a handful of labels are mostly chance.
constexpr double labels_for_half_trust = 5;

}  // namespace

void weigh_by_importance(RankScores& ranks, const TrainingSet& examples, double least_weight,
                         const Context& context) {
  if (least_weight == 1 || ranks.size() == 0) return;
  ForestOptions forest{.trees =
                           std::clamp<std::size_t>(importance_draws / examples.size(), 10, 50)};
  const arma::vec importance = grow_forest(examples, forest, context).importance;
  if (importance.max() <= 0) return;
  const double labels = arma::accu(examples.weights);
  const double trust = (1 - least_weight) * labels / (labels + labels_for_half_trust);
  ranks.scale(1 - trust * (1 - importance / importance.max()));
}

KernelFeatures::KernelFeatures(const Points& landmarks, const Points& rows, double relative_width)
    : values_(landmark_distances(landmarks.scores.t(), rows.scores)) {
  const arma::vec shares = arma::normalise(rows.weights, 1);
  const double distance = arma::dot(arma::normalise(landmarks.weights, 1), values_ * shares);
  width_ = distance > 0 ? relative_width * distance : 1;
  landmarks_ = landmarks.scores.t() / width_;
  const double squares = arma::accu(arma::square(rows.scores / width_) * shares);
  slope_ = squares > 0 ? linear_variance / squares : 0;
  const auto to_kernel = [&](arma::mat& distances, const arma::mat& scores) {
    distances /= -width_;
    exp_in_place({distances.memptr(), distances.n_elem});
    distances *= curved_variance;
    distances += slope_ / width_ * landmarks_ * scores;
  };

  arma::mat kernel = landmark_distances(landmarks.scores.t(), landmarks.scores);
  to_kernel(kernel, landmarks.scores);
  kernel.diag() += 1e-6;  // one row may be a landmark twice, with two classes
  if (!arma::chol(factor_, arma::symmatl(kernel).eval(), "lower")) {
    fail<NumericalError>("the kernel matrix could not be factored");
  }
  to_kernel(values_, rows.scores);
  values_ = arma::solve(arma::trimatl(factor_), values_,
                        arma::solve_opts::fast + arma::solve_opts::no_approx);
}

ModelPtr KernelFeatures::model(const Affine& linear, std::size_t dimensions, arma::uvec used,
                               RankScores ranks) const {
  const arma::mat dual = arma::solve(arma::trimatu(factor_.t()), linear.weights.t(),
                                     arma::solve_opts::fast + arma::solve_opts::no_approx)
                             .t();
  ranks.scale(arma::vec(ranks.size(), arma::fill::value(1 / width_)));
  return std::make_shared<KernelModel>(
      dimensions, std::move(used), std::move(ranks), landmarks_,
      Affine{arma::join_rows(curved_variance * dual, slope_ * dual * landmarks_), linear.bias});
}

}  // namespace semisup
