#include "validation/weighting.hpp"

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

}  // namespace semisup
