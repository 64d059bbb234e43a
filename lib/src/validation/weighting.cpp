#include "validation/weighting.hpp"

#include <cmath>

#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// For each trial, a column with the rivals × rivals inner products of their errors. The Brier
/// score of a blend with weights w is wᵀ G w, and those of the rivals are G's diagonal.
arma::mat error_products(const std::vector<Trials>& trials) {
  const Trials& first = trials[0];
  arma::mat products(trials.size() * trials.size(), first.size());
  arma::mat errors(first.probabilities.n_rows, trials.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (std::size_t r = 0; r < trials.size(); ++r) errors.col(r) = trials[r].probabilities.col(i);
    errors.row(first.classes[i]) -= 1;
    products.col(i) = arma::vectorise(errors.t() * errors);
  }
  return products;
}

/// The minimum of KL(w ‖ priors) + (wᵀ G w + wᵀ diag G) / 2, where G is the products, summed over
/// `count` trials, times rate / √count. Newton's method finds the root of its slope in log w.
arma::vec aggregation_weights(double rate, const arma::vec& priors, const arma::vec& products,
                              double count, const arma::vec& start) {
  const std::size_t size = priors.n_elem;
  const arma::mat gram =
      arma::reshape(products, size, size) * rate / std::sqrt(std::max(1.0, count));
  const arma::vec alone = arma::log(priors) - gram.diag() / 2;
  const auto residual = [&](const arma::vec& logs) -> arma::vec {
    return logs - alone + gram * softmax(logs);
  };
  arma::vec logs = alone - gram * start;
  arma::vec miss = residual(logs);
  for (int step = 0; step < 100 && arma::norm(miss) > 1e-8; ++step) {
    const arma::vec weights = softmax(logs);
    const arma::mat slope =
        arma::eye(size, size) + (gram.each_col() - gram * weights).eval().each_row() % weights.t();
    arma::vec move = arma::solve(slope, miss, arma::solve_opts::fast);
    const double before = arma::norm(miss);
    for (int halvings = 0; halvings < 30; ++halvings, move /= 2) {
      miss = residual(logs - move);
      if (arma::norm(miss) < before) break;
    }
    logs -= move;
  }
  return softmax(logs);
}

arma::vec overall_weights(const Rivals& rivals, const arma::mat& products) {
  const arma::vec& counts = rivals.trials[0].weights;
  return aggregation_weights(rivals.rate, rivals.priors, products * counts, arma::accu(counts),
                             arma::normalise(arma::vec(rivals.priors), 1));
}

}  // namespace

void Rivals::add(double prior, Trials own, const arma::vec& own_priors) {
  priors.push_back(prior);
  trial_priors = arma::join_cols(
      trial_priors, own_priors.empty() ? arma::rowvec(own.size(), arma::fill::value(prior))
                                       : arma::rowvec(own_priors.t()));
  trials.push_back(std::move(own));
}

arma::vec Rivals::weights() const { return overall_weights(*this, error_products(trials)); }

Trials Rivals::blended_trials() const {
  Trials blend = trials[0];
  if (blend.size() == 0) return blend;
  const arma::mat own_products = error_products(trials);
  const arma::vec overall = overall_weights(*this, own_products);
  const arma::mat products = blend.sums_without_own_unit(own_products);
  const arma::rowvec counts = blend.sums_without_own_unit(arma::ones(1, blend.size()));
  arma::mat shares(trials.size(), blend.size());
  for (std::size_t i = 0; i < blend.size(); ++i) {
    shares.col(i) =
        aggregation_weights(rate, trial_priors.col(i), products.col(i), counts[i], overall);
  }
  blend.probabilities.zeros();
  for (std::size_t r = 0; r < trials.size(); ++r) {
    blend.probabilities += trials[r].probabilities.each_row() % shares.row(r);
  }
  return blend;
}

}  // namespace semisup
