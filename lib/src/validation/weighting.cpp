#include "validation/weighting.hpp"

#include <cmath>

#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// rivals × trials.
arma::mat brier_table(const std::vector<Trials>& trials) {
  arma::mat scores(trials.size(), trials[0].size());
  for (std::size_t r = 0; r < trials.size() && !scores.empty(); ++r) {
    scores.row(r) = (trials[r].weights % trials[r].brier_scores()).t();
  }
  return scores;
}

/// One column of weights for each column of scores, which are sums over `count` trials.
arma::mat weights_from(const Rivals& rivals, arma::mat sums, double count) {
  sums *= -rivals.rate / std::sqrt(std::max(1.0, count));
  sums.each_col() += arma::log(arma::vec(rivals.priors));
  return softmax(std::move(sums));
}

}  // namespace

void Rivals::add(double prior, Trials own) {
  priors.push_back(prior);
  trials.push_back(std::move(own));
}

arma::vec Rivals::weights() const {
  const arma::mat scores = brier_table(trials);
  return weights_from(*this, arma::sum(scores, 1), scores.n_cols);
}

Trials Rivals::blended_trials() const {
  Trials blend = trials[0];
  if (blend.size() == 0) return blend;
  const arma::mat scores = brier_table(trials);
  const arma::mat shares =
      weights_from(*this, arma::sum(scores, 1) - scores.each_col(), scores.n_cols - 1.0);
  blend.probabilities.zeros();
  for (std::size_t r = 0; r < trials.size(); ++r) {
    blend.probabilities += trials[r].probabilities.each_row() % shares.row(r);
  }
  return blend;
}

arma::vec Rivals::best_hopes(std::size_t total, double errors) const {
  const std::size_t leader = weights().index_max();
  arma::mat behind = brier_table(trials);
  behind.each_row() -= behind.row(leader).eval();
  const double count = behind.n_cols;
  // As if one more trial had differed by 1, so that a few alike do not pass for certainty.
  const arma::vec variance = arma::var(behind, 1, 1) + 1 / count;
  const arma::vec luck = errors * arma::sqrt(variance * (1 / count - 1.0 / total));
  return arma::vec(priors) / priors[leader] %
         arma::exp(-rate * std::sqrt(total) * (arma::mean(behind, 1) - luck));
}

}  // namespace semisup
