#include "model/share_model.hpp"

#include "data/targets.hpp"
#include "model/kinds.hpp"

namespace semisup {
namespace {

/// Lets the factors move even a method that only ever says 0 or 1.
constexpr double least_share_probability = 1e-9;

/// A column of zeros stays.
arma::mat with_factors(arma::mat probabilities, const arma::vec& factors) {
  probabilities.each_col([&](arma::vec& column) {
    column = (column + least_share_probability * arma::accu(column)) % factors;
    if (const double sum = arma::accu(column); sum > 0) column /= sum;
  });
  return probabilities;
}

/// Sinkhorn's iteration, for the factors under which the weighted rows add up to `totals`.
arma::vec matching_factors(const arma::mat& probabilities, const arma::vec& weights,
                           const arma::vec& totals) {
  const arma::mat floored = probabilities + least_share_probability;
  arma::vec factors(totals.n_elem, arma::fill::ones);
  for (int iteration = 0; iteration < 1000; ++iteration) {
    const arma::vec ratios = totals / (factors % (floored * (weights / (floored.t() * factors))));
    factors %= ratios;
    factors = arma::clamp(factors / factors.max(), 1e-100, 1.0);
    if (arma::abs(ratios - 1).max() < 1e-6) break;
  }
  return factors;
}

}  // namespace

ShareModel::ShareModel(const ModelPtr& inner, arma::vec factors)
    : AdjustedModel(inner, inner->classes()), factors_(std::move(factors)) {
  require_consistent(factors_.n_elem == classes() && arma::all(factors_ > 0), kind);
}

ModelPtr ShareModel::load(const Record& record) {
  return std::make_shared<ShareModel>(load_model(record.child("model")), record.vector("factors"));
}

Record ShareModel::record() const {
  return Record(kind).set("factors", factors_).set_child("model", to_record(inner()));
}

arma::mat ShareModel::adjusted(const arma::mat& probabilities) const {
  return with_factors(probabilities, factors_);
}

void scale_classes(Fit& fit, const arma::vec& factors) {
  fit.probabilities = with_factors(std::move(fit.probabilities), factors);
  fit.probabilities.cols(fit.unreached).fill(1.0 / factors.n_elem);
  if (!fit.held_out.empty()) fit.held_out = with_factors(fit.held_out, factors);
  fit.model = std::make_shared<ShareModel>(fit.model, factors);
}

void match_shares(Fit& fit, const Problem& problem) {
  if (problem.shares.empty()) return;
  const arma::vec given = label_weights(problem);
  const arma::uvec unlabeled_rows = problem.labels.unlabeled_rows();
  const arma::vec weights = problem.row_weights()(unlabeled_rows);
  arma::vec factors;
  if (unlabeled_rows.empty()) {
    // With no row to count, Bayes' rule exchanges the labels' priors for the known ones.
    factors = arma::normalise(problem.shares / (given + 1e-9 * given.max()), 1);
  } else {
    const double total = arma::accu(weights);
    // The labels alone may already exceed a share.
    const arma::vec left = arma::max(problem.shares * (total + arma::accu(given)) - given,
                                     0.01 * total * problem.shares);
    factors = matching_factors(fit.probabilities.cols(unlabeled_rows), weights,
                               total * arma::normalise(left, 1));
  }
  scale_classes(fit, factors);
}

}  // namespace semisup
