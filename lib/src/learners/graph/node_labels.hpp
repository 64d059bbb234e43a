#pragma once

#include <semisup/problem.hpp>

namespace semisup {

/// The labels of a graph's nodes. A node stands for one or more weighted rows, so it can hold
/// several labels, of different classes, beside rows that have none.
class NodeLabels {
 public:
  /// `node_of` has a number below `nodes` for each row, and `weights` one or none.
  NodeLabels(const Labels& labels, const arma::vec& weights, const arma::uvec& node_of,
             std::size_t nodes);

  std::size_t classes() const { return votes_.dimensions(); }
  std::size_t nodes() const { return votes_.rows(); }

  /// The weight of each node's labeled rows, of its other rows, and of all.
  const arma::vec& labeled_masses() const { return labeled_; }
  const arma::vec& unlabeled_masses() const { return unlabeled_; }
  arma::vec masses() const { return labeled_ + unlabeled_; }
  /// The weight of each class's labels.
  arma::vec class_masses() const;

  bool is_labeled(std::size_t node) const { return labeled_[node] > 0; }
  arma::uvec labeled_nodes() const { return arma::find(labeled_); }

  /// Y, classes × nodes: the weight of each class's labels at each node.
  const arma::sp_mat& votes() const { return votes_.sparse(); }
  /// The classes' shares of the labels at one labeled node.
  arma::vec shares_at(std::size_t node) const;

  NodeLabels select(const arma::uvec& nodes) const;

 private:
  NodeLabels() = default;

  Features votes_;
  arma::vec labeled_;
  arma::vec unlabeled_;
};

}  // namespace semisup
