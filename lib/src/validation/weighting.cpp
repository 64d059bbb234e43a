#include "validation/weighting.hpp"

#include <cmath>

#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// rivals × trials.
arma::mat brier_table(const std::vector<Trials>& trials) {
  arma::mat scores(trials.size(), trials[0].size());
  for (std::size_t r = 0; r < trials.size() && !scores.empty(); ++r) {
    scores.row(r) = trials[r].brier_scores().t();
  }
  return scores;
}

/// One column of weights for each column of scores, which are sums over so many trials.
arma::mat weights_from(double rate, const arma::mat& priors, const arma::mat& sums,
                       const arma::rowvec& counts) {
  const arma::rowvec roots = arma::sqrt(arma::clamp(counts, 1, arma::datum::inf));
  return softmax(arma::log(priors) - rate * (sums.each_row() / roots));
}

}  // namespace

void Rivals::add(double prior, Trials own, const arma::vec& own_priors) {
  priors.push_back(prior);
  trial_priors = arma::join_cols(
      trial_priors, own_priors.empty() ? arma::rowvec(own.size(), arma::fill::value(prior))
                                       : arma::rowvec(own_priors.t()));
  trials.push_back(std::move(own));
}

arma::vec Rivals::weights() const {
  const arma::vec& counts = trials[0].weights;
  return weights_from(rate, arma::vec(priors), brier_table(trials) * counts, {arma::accu(counts)});
}

Trials Rivals::blended_trials() const {
  Trials blend = trials[0];
  if (blend.size() == 0) return blend;
  const arma::mat shares =
      weights_from(rate, trial_priors, blend.sums_without_own_unit(brier_table(trials)),
                   blend.sums_without_own_unit(arma::ones(1, blend.size())));
  blend.probabilities.zeros();
  for (std::size_t r = 0; r < trials.size(); ++r) {
    blend.probabilities += trials[r].probabilities.each_row() % shares.row(r);
  }
  return blend;
}

arma::vec Rivals::best_hopes(double done, double errors) const {
  const std::size_t leader = weights().index_max();
  arma::mat behind = brier_table(trials);
  behind.each_row() -= behind.row(leader).eval();
  const double count = arma::accu(trials[0].weights);
  const arma::vec mean = behind * trials[0].weights / count;
  // As if one more trial had differed by 1, so that a few alike do not pass for certainty.
  const arma::vec variance =
      (arma::square(behind.each_col() - mean) * trials[0].weights + 1) / count;
  const arma::vec luck = errors * arma::sqrt(variance * (1 - done) / count);
  return arma::vec(priors) / priors[leader] %
         arma::exp(-rate * std::sqrt(count / done) * (mean - luck));
}

}  // namespace semisup
