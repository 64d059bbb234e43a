#include "learners/graph/node_labels.hpp"

#include "data/targets.hpp"
#include "numeric/view.hpp"

namespace semisup {

NodeLabels::NodeLabels(const Labels& labels, const arma::vec& weights, const arma::uvec& node_of,
                       std::size_t nodes)
    : labeled_(nodes), unlabeled_(nodes) {
  const arma::vec all = weights.empty() ? arma::vec(labels.rows(), arma::fill::ones) : weights;
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    (labels[row] ? labeled_ : unlabeled_)[node_of[row]] += all[row];
  }
  const arma::uvec rows = labels.labeled_rows();
  const arma::umat places = arma::join_rows(given_classes(labels), node_of(rows)).t();
  constexpr bool add_repeats = true;
  votes_ = arma::sp_mat(add_repeats, places, arma::vec(all(rows)), labels.classes(), nodes);
}

arma::vec NodeLabels::class_masses() const { return arma::vec(arma::mat(arma::sum(votes(), 1))); }

arma::vec NodeLabels::shares_at(std::size_t node) const {
  arma::vec shares(classes());
  for_each_entry(votes(), node,
                 [&](std::size_t k, double mass) { shares[k] = mass / labeled_[node]; });
  return shares;
}

NodeLabels NodeLabels::select(const arma::uvec& nodes) const {
  NodeLabels some;
  some.votes_ = votes_.select(nodes);
  some.labeled_ = labeled_(nodes);
  some.unlabeled_ = unlabeled_(nodes);
  return some;
}

}  // namespace semisup
