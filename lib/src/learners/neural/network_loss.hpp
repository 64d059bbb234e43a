#pragma once

#include <semisup/network.hpp>

#include "learners/neural/perceptron.hpp"

namespace semisup {

/// The layers that the options ask for. A side embedding is the second half of the output.
Perceptron perceptron_for(const NetworkOptions& options, const Problem& problem);

/// The objective of NetworkOptions, whose `regularization` must be set.
class NetworkLoss {
 public:
  /// The problem needs a graph if `smoothness` is positive.
  NetworkLoss(const NetworkOptions& options, const Problem& problem, const Context& context);

  /// Returns the loss, and writes its gradient.
  double operator()(const arma::mat& point, arma::mat& gradient, const Context& context) const;

 private:
  // Each term adds its slopes, and returns its value.
  double cross_entropy(const arma::mat& output, arma::mat& slopes) const;
  double entropy(const arma::mat& output, arma::mat& slopes) const;
  double roughness(const arma::mat& values, arma::mat& slopes, const Context& context) const;
  double side_embedding(const arma::mat& output, arma::mat& slopes, const Context& context) const;

  NetworkOptions options_;
  Perceptron perceptron_;
  /// All rows, or the labeled ones if no term needs the others.
  Problem problem_;
  Normalized data_;
  arma::uvec labeled_, unlabeled_;
  arma::rowvec labeled_weights_, unlabeled_weights_;
  arma::mat targets_;
  arma::vec shares_;
  /// With the term's weight and unit in it.
  Features laplacian_;
};

}  // namespace semisup
