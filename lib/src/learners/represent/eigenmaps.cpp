#include "core/cache.hpp"
#include "core/hash.hpp"
#include "data/feature_storage.hpp"
#include "graph/edges.hpp"
#include "graph/node_graph.hpp"
#include "graph/ordered_graph.hpp"
#include "graph/spectrum.hpp"
#include "learners/represent/kinds.hpp"
#include "model/interpolation.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The graph with a last node that is joined to all others, by their mean degree. Each stray piece
/// would otherwise take an eigenvector for itself (as in Qin and Rohe's regularized Laplacian).
Graph with_hub(const Graph& graph, const arma::vec& masses) {
  const double mean_degree = arma::accu(graph.weights()) / arma::accu(masses);
  const arma::sp_mat spokes(arma::vec(masses * (mean_degree > 0 ? mean_degree : 1)));
  return Graph(arma::join_cols(arma::join_rows(graph.weights(), spokes),
                               arma::join_rows(spokes.t(), arma::sp_mat(1, 1))));
}

struct Eigenmap {
  /// Of the nodes, and of the rows.
  arma::mat of_nodes;
  Features of_rows;
  bool converged;
};

Eigenmap eigenmap(const Eigenmaps& options, const NodeGraph& links, const Context& context) {
  const Graph& graph = links.whole;
  // Keeps the first few eigenvectors, whose eigenvalues are near 0, from drowning the others.
  constexpr double ridge = 0.02;
  const std::size_t n = graph.nodes();
  // A lone node has no second eigenvector without the hub.
  const bool connected = n > 1 && ordered(graph, context)->components.size() == 1;
  const auto pairs = laplacian_eigenpairs(connected ? graph : with_hub(graph, links.masses),
                                          std::min(options.dimensions, n) + 1, context);
  // The first eigenvector holds only the degrees.
  const std::size_t last = pairs->values.n_elem - 1;
  arma::mat coordinates = pairs->vectors(arma::span(1, last), arma::span(0, n - 1));
  const arma::vec excess = pairs->values.tail(last) - pairs->values[1];
  coordinates.each_col() %= arma::pow(1 + excess / ridge, -options.decay);
  coordinates = arma::normalise(coordinates);
  return {coordinates, arma::mat(coordinates.cols(links.node_of)), pairs->converged};
}

}  // namespace

void Eigenmaps::describe(OptionTable& table) {
  table.add("dimensions", dimensions, at_least(1), "Most eigenvectors to keep");
  table.add("decay", decay, at_least(0), "Power by which rougher eigenvectors count less");
  add_graph_options(table, graph);
  add_model_rows_option(table, graph);
}

Transformed Eigenmaps::operator()(const Features& features, const std::optional<Graph>& given,
                                  const arma::vec& weights, const Context& context,
                                  Summary& summary) const {
  GraphOptions resolved = graph;
  const NodeGraph links = node_graph(features, given, weights, resolved, context, summary);
  const std::string key = fmt::format("{} {} {} {} {}", dimensions, decay, fingerprint(links.whole),
                                      fingerprint(features), hash(weights));
  const auto map = cached<Eigenmap>(context, key, [&] { return eigenmap(*this, links, context); });
  if (!map->converged)
    summary.warnings.emplace_back(Topic::inexact, "the eigenmap's eigenvectors are inexact");
  SavedRows stored = stored_rows(features, links, map->of_nodes, sequence(links.masses.n_elem), {},
                                 resolved, context, summary);
  return {std::make_shared<Interpolation>(std::move(stored.interpolator), std::move(stored.values)),
          map->of_rows};
}

}  // namespace semisup
