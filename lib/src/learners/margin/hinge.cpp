#include "learners/margin/hinge.hpp"

#include <algorithm>
#include <span>

namespace semisup {
namespace {

/// The τ at which max(f − τ, 0) sums to 1, by Michelot's method: τ rises, and scores drop out.
double simplex_threshold(std::span<const double> scores) {
  double threshold = std::ranges::max(scores) - 1;
  for (std::size_t active = scores.size() + 1;;) {
    double sum = 0;
    std::size_t count = 0;
    for (const double score : scores) {
      const bool above = score > threshold;
      sum += score * above;
      count += above;
    }
    if (count <= 1 || count >= active) return threshold;
    threshold = (sum - 1) / count;
    active = count;
  }
}

}  // namespace

double hinge_in_place(arma::mat& scores, const arma::mat& targets, const arma::rowvec& weights) {
  double loss = 0;
  for (std::size_t i = 0; i < scores.n_cols; ++i) {
    const std::span f(scores.colptr(i), scores.n_rows);
    const double threshold = simplex_threshold(f);
    double row_loss = 0.5;
    for (std::size_t k = 0; k < f.size(); ++k) {
      const double p = std::max(f[k] - threshold, 0.0);
      const double slope = p - targets.at(k, i);
      row_loss += slope * f[k] - p * p / 2;
      f[k] = weights[i] * slope;
    }
    loss += weights[i] * row_loss;
  }
  return loss;
}

}  // namespace semisup
