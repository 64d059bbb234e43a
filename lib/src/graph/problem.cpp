#include <semisup/problem.hpp>

#include "core/fail.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// A node that is named twice gets two copies of its links.
Graph subgraph(const Graph& graph, const arma::uvec& nodes) {
  std::vector<std::vector<arma::uword>> places(graph.nodes());
  for (std::size_t i = 0; i < nodes.n_elem; ++i) places[nodes[i]].push_back(i);
  std::vector<arma::uword> ends;
  std::vector<double> weights;
  for (std::size_t i = 0; i < nodes.n_elem; ++i) {
    for_each_entry(graph.weights(), nodes[i], [&](std::size_t other, double weight) {
      for (const arma::uword place : places[other]) {
        ends.insert(ends.end(), {place, i});
        weights.push_back(weight);
      }
    });
  }
  return Graph(arma::sp_mat(arma::umat(ends.data(), 2, weights.size()), arma::vec(weights),
                            nodes.n_elem, nodes.n_elem));
}

}  // namespace

arma::vec Problem::row_weights() const {
  return weights.empty() ? arma::vec(labels.rows(), arma::fill::ones) : weights;
}

Problem Problem::with_labels(Labels other) const {
  Problem derived = *this;
  derived.labels = std::move(other);
  return derived;
}

Problem Problem::with_features(Features other, std::vector<ColumnSpan> their_columns) const {
  Problem derived = *this;
  derived.features = std::move(other);
  derived.columns = std::move(their_columns);
  return derived;
}

Problem Problem::select(const arma::uvec& rows) const {
  const auto matches = [&](std::size_t size) { return size == 0 || size == labels.rows(); };
  if (!matches(weights.n_elem) || !matches(groups.n_elem) || !matches(graph ? graph->nodes() : 0)) {
    fail("the weights, the groups and the graph must have as many rows as the labels");
  }
  Problem derived = *this;
  derived.labels = labels.select(rows);
  derived.features = features.select(rows);
  if (graph) derived.graph = subgraph(*graph, rows);
  if (!weights.empty()) derived.weights = weights(rows);
  if (!groups.empty()) derived.groups = groups(rows);
  if (!audited.empty()) derived.audited = audited(rows);
  if (!suggested.empty()) derived.suggested = suggested(rows);
  derived.votes = votes.select(rows);
  return derived;
}

}  // namespace semisup
