#pragma once

#include <semisup/knn.hpp>
#include <semisup/propagation.hpp>

#include "graph/node_graph.hpp"
#include "graph/ordered_graph.hpp"
#include "learners/graph/class_mass.hpp"

namespace semisup {

/// A component that holds labels.
struct LabeledComponent {
  std::size_t number;
  /// In the ordered graph's order.
  arma::uvec nodes;
  NodeLabels labels;
  /// Those that it has labels of.
  arma::uvec classes;
};

std::vector<LabeledComponent> labeled_components(const OrderedGraph& graph,
                                                 const NodeLabels& labels);

/// Writes the softmax of a component's scores, which have a row for each of its own classes, into
/// its columns of `probabilities`. `masses` says how much each node counts in choosing the scale.
void set_probabilities(const LabeledComponent& component, arma::mat scores, const arma::vec& masses,
                       arma::mat& probabilities);

/// Turns the probabilities of the nodes into those of the rows, and makes the model from the
/// `reached` nodes.
Fit fit_of_nodes(arma::mat probabilities, const arma::uvec& reached, const Nodes& graph,
                 const NodeLabels& labels, const Features& features, const GraphOptions& options,
                 const Context& context, Summary summary);

/// What the graph learners do before and after they find their scores. They work on the graph's
/// core. A bridge across a gap only serves a component that has no label: a label far along its own
/// component would otherwise lose to one just across the gap.
class Transduction {
 public:
  /// Takes the problem's graph or builds one, and fills in the options.
  Transduction(const Problem& problem, GraphOptions& options, const Context& context);

  const Graph& graph();
  const OrderedGraph& ordered_graph() const { return *graphs_.core; }
  const NodeLabels& labels() const { return labels_; }
  const Context& context() const { return context_; }
  Summary& summary() { return summary_; }
  const arma::uvec& reached() const { return reached_; }

  /// Gives each reached node whose size is 0 the probabilities of neighbors that lie nearer to the
  /// labels, and notes that its scores were below the `limit`. See extend_outward().
  void fill_faint(const arma::vec& damping, const arma::vec& sizes, std::string_view limit,
                  arma::mat& probabilities);

  /// Applies the class mass. The columns of unreached nodes are not read.
  arma::mat rescaled(arma::mat probabilities, const ClassMassOptions& mass) const;

  /// Does that, and makes the model.
  Fit finish(arma::mat probabilities, const ClassMassOptions& mass);

 private:
  void cross_bridges(arma::mat& probabilities);

  const Problem& problem_;
  const GraphOptions& options_;
  const Context& context_;
  Summary summary_;
  OrderedNodeGraph graphs_;
  NodeLabels labels_;
  arma::uvec reached_;
  arma::uvec unreached_;
};

template <class Options>
LearnerPtr knn_counterpart(const Options& options) {
  return std::make_shared<Knn>(KnnOptions{.metric = options.graph.metric});
}

template <class Options>
Traits graph_traits([[maybe_unused]] const Options& options) {
  Traits traits{.accepts_graph_alone = true};
  if constexpr (requires { options.class_mass; }) {
    traits.uses_shares = options.class_mass.rule != ClassMass::off;
  }
  return traits;
}

}  // namespace semisup
