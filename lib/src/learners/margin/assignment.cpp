#include "learners/margin/assignment.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {

/// Weighted means over the rows.
struct BalancedAssignment::Moments {
  /// Of q qᵀ. Its row sums are those of q.
  arma::mat products;
  /// Of q·f − temperature · log Σ exp((f + ν) / temperature).
  double value = 0;

  void operator+=(const Moments& other) {
    products += other.products;
    value += other.value;
  }
};

BalancedAssignment::BalancedAssignment(Balance balance, double temperature, double tolerance)
    : balance_(std::move(balance)),
      temperature_(temperature),
      tolerance_(tolerance),
      offsets_(balance_.shares.n_elem) {}

BalancedAssignment::Moments BalancedAssignment::assign(const arma::mat& scores,
                                                       const arma::rowvec& weights,
                                                       const Context& context) {
  targets_.set_size(arma::size(scores));
  const Moments zero{arma::mat(scores.n_rows, scores.n_rows)};
  return parallel_sum(context, Blocks{scores.n_cols, 1024}, zero, [&](Block block, Moments& sums) {
    const arma::mat f = columns_of(scores, block);
    arma::mat q = columns_of(targets_, block);
    const double coldness = 1 / temperature_;
    for (std::size_t i = 0; i < f.n_cols; ++i) {
      for (std::size_t k = 0; k < f.n_rows; ++k) {
        q.at(k, i) = (f.at(k, i) + offsets_[k]) * coldness;
      }
    }
    const arma::rowvec own = weights.subvec(block.begin, block.last());
    sums.value -= temperature_ * arma::dot(own, softmax_in_place(q));
    const arma::mat weighted = q.each_row() % own;
    sums.value += arma::dot(weighted, f);
    sums.products += weighted * q.t();
  });
}

// Newton's method on the dual, which is concave in ν:
//   −temperature · mean log Σ exp((f + ν) / temperature) − weight · log Σ shares exp(−ν / weight).
double BalancedAssignment::solve(const arma::mat& scores, const arma::rowvec& weights,
                                 const Context& context) {
  constexpr std::size_t max_steps = 100;
  for (std::size_t step = 0;; ++step) {
    const Moments sums = assign(scores, weights, context);
    const arma::vec assigned = arma::sum(sums.products, 1);
    arma::vec wanted = arma::log(balance_.shares) - offsets_ / balance_.weight;
    const double log_sum = softmax_in_place(wanted)[0];
    if (step == max_steps || arma::norm(wanted - assigned, "inf") <= tolerance_) {
      return sums.value - balance_.weight * log_sum;
    }

    arma::mat curvature = (arma::diagmat(assigned) - sums.products) / temperature_ +
                          (arma::diagmat(wanted) - wanted * wanted.t()) / balance_.weight;
    // Adding the same to every offset changes nothing, so the curvature is singular.
    curvature.diag() += 1e-9 * (1 + curvature.max());
    arma::vec newton;
    if (!arma::solve(newton, curvature, wanted - assigned,
                     arma::solve_opts::fast + arma::solve_opts::no_approx)) {
      fail<NumericalError>("the classes' offsets could not be solved for");
    }
    // The curvature changes by at most a factor exp(reach) along the step, so this much of it
    // always gains, without a line search (Bach 2010).
    const double reach = arma::range(newton) / std::min(temperature_, balance_.weight);
    offsets_ += reach > 0 ? newton * (std::log1p(reach) / reach) : newton;
  }
}

}  // namespace semisup
