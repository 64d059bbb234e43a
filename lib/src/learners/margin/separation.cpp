#include "learners/margin/separation.hpp"

#include "learners/margin/hinge.hpp"
#include "numeric/view.hpp"

namespace semisup {

// The assignment is at its minimum, so the gradient may treat it as fixed.
double Separation::operator()(const arma::mat& point, arma::mat& gradient, const Context& context) {
  arma::mat slopes = scores_(point, context);
  const double cost = assignment_.solve(slopes, scores_.weights(), context);
  const double hinge =
      parallel_sum(context, Blocks{slopes.n_cols, 1024}, 0.0, [&](Block block, double& sum) {
        arma::mat part = columns_of(slopes, block);
        sum += hinge_in_place(part, columns_of(assignment_.targets(), block),
                              scores_.weights().subvec(block.begin, block.last()));
      });
  gradient = scores_.gradient(slopes, context);
  return cost + hinge;
}

}  // namespace semisup
