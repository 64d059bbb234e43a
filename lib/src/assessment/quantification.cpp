#include "assessment/quantification.hpp"

#include <cmath>

#include "data/targets.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// A mean of probabilities, and the variance of that mean.
struct MeanScore {
  double mean;
  double variance;
};

/// One more trial with the variance `spread` keeps a few like answers from looking certain.
MeanScore mean_score(const WeightedTrials& evidence, const arma::vec& scores, arma::vec weights,
                     double spread) {
  weights = arma::normalise(weights, 1);
  const double mean = arma::dot(weights, scores);
  const double size = evidence.effective_size(weights);
  const double squares = size * arma::dot(weights, arma::square(scores - mean));
  return {mean, (squares + spread) / size / size};
}

/// The probabilistic adjusted count (Bella et al. 2010): if the class has the share π, the mean of
/// its probability is π · own + (1 − π) · others. The prior of the shares is Jeffreys'.
std::pair<Estimate, double> share_posterior(MeanScore unlabeled_rows, MeanScore own,
                                            MeanScore others, std::size_t classes) {
  // Equal steps in arcsin √π, in which the prior has no pole.
  constexpr std::size_t steps = 400;
  const arma::vec angles = (arma::regspace(0, steps - 1) + 0.5) * (arma::datum::pi / 2 / steps);
  const arma::vec shares = arma::square(arma::sin(angles));
  const arma::vec variances = unlabeled_rows.variance + own.variance * arma::square(shares) +
                              others.variance * arma::square(1 - shares) + 1e-12;
  const arma::vec misses = own.mean * shares + others.mean * (1 - shares) - unlabeled_rows.mean;
  const arma::vec posterior =
      softmax((classes - 2.0) * arma::log(arma::cos(angles)) -
              (arma::log(variances) + arma::square(misses) / variances) / 2);
  const arma::vec below = arma::cumsum(posterior);
  const auto quantile = [&](double level) { return shares[arma::accu(below < level)]; };
  const double mean = arma::dot(posterior, shares);
  return {{mean, std::min(mean, quantile(0.05)), std::max(mean, quantile(0.95))},
          arma::dot(posterior, arma::square(shares - mean))};
}

}  // namespace

void estimate_shares(WeightedTrials& evidence, const Problem& problem) {
  const std::size_t classes = problem.labels.classes();
  evidence.shares.resize(classes);
  evidence.share_variances.zeros(classes);
  if (!problem.shares.empty()) {
    const arma::vec left =
        problem.shares * arma::accu(problem.row_weights()) - label_weights(problem);
    const arma::vec shares = arma::normalise(arma::clamp(left, 1e-9, arma::datum::inf), 1);
    for (std::size_t k = 0; k < classes; ++k)
      evidence.shares[k] = {shares[k], shares[k], shares[k]};
    return;
  }

  const arma::uvec& truth = evidence.trials.classes;
  arma::vec tried(classes);
  for (std::size_t i = 0; i < truth.n_elem; ++i) tried[truth[i]] += evidence.weights[i];
  const arma::vec open_means = evidence.unlabeled * evidence.unlabeled_weights;
  const arma::vec open_spreads = arma::clamp(
      arma::square(evidence.unlabeled) * evidence.unlabeled_weights - arma::square(open_means), 0,
      1);
  arma::vec shares = open_means;
  // What the other classes score depends on their shares, so a second round uses the first's.
  for (int round = 0; round < 2; ++round) {
    const arma::vec mixed = evidence.weights % (shares(truth) + 1e-9) / (tried(truth) + 1e-300);
    for (std::size_t k = 0; k < classes; ++k) {
      const arma::vec own = indicator(truth, k);
      if (tried[k] == 0 || arma::accu(tried > 0) < 2) {
        evidence.shares[k] = {.value = open_means[k]};
        continue;
      }
      const arma::vec scores = evidence.calibrated.row(k).t();
      std::tie(evidence.shares[k], evidence.share_variances[k]) = share_posterior(
          {open_means[k], open_spreads[k] / evidence.unlabeled_size},
          mean_score(evidence, scores, mixed % own, open_spreads[k]),
          mean_score(evidence, scores, mixed % (1 - own), open_spreads[k]), classes);
      shares[k] = evidence.shares[k].value;
    }
  }
}

}  // namespace semisup
