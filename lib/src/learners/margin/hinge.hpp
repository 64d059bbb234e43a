#pragma once

#include <armadillo>

namespace semisup {

/// A smooth multi-class hinge, the sparsemax loss (Martins and Astudillo 2016). For the scores f of
/// a row and its class as a one-hot y, it is the maximum over distributions p of
///
///     (p − y)·f + (1 − ‖p‖²) / 2.
///
/// It is 0 once the class leads every other by 1. For two classes and a lead of t in [−1, 1] it is
/// (1 − t)² / 4, and below that it is −t. It is linear in y, so y may be any distribution.
///
/// Returns the weighted sum over the columns, and replaces `scores` by its gradient, which is each
/// column's weight times p − y.
double hinge_in_place(arma::mat& scores, const arma::mat& targets, const arma::rowvec& weights);

}  // namespace semisup
