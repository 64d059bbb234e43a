#include "core/cache.hpp"
#include "core/hash.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "data/feature_storage.hpp"
#include "data/pca.hpp"
#include "data/products.hpp"
#include "graph/edges.hpp"
#include "graph/node_graph.hpp"
#include "learners/represent/kinds.hpp"
#include "model/interpolation.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// D^-½ W D^-½ after each node gets a loop. A loop has the edges' mean weight, so that the unit of
/// the weights does not matter. Column i holds what one copy of node i takes from each node.
arma::sp_mat adjacency_with_loops(const NodeGraph& nodes) {
  const Graph& graph = nodes.whole;
  const arma::vec& masses = nodes.masses;
  const arma::sp_mat& weights = graph.weights();
  const double edges = arma::accu(
      rescaled(weights, [&](std::size_t i, std::size_t j, double) { return nodes.links(i, j); }));
  const double loop = edges > 0 ? arma::accu(weights) / edges : 1;
  arma::sp_mat loops = arma::speye(arma::size(weights));
  loops.diag() = loop * masses;
  const arma::vec roots = arma::sqrt(degrees(graph) / masses + loop);
  return rescaled(weights + loops, [&](std::size_t from, std::size_t to, double weight) {
    return weight / (masses[to] * roots[from] * roots[to]);
  });
}

}  // namespace

void Diffusion::describe(OptionTable& table) {
  table.add("dimensions", dimensions, at_least(1), "Most principal components to keep");
  table.add("alpha", alpha, at_least(0).at_most(1), "The neighbors' part in each step");
  table.add("steps", steps, at_least(1), "How many edges far the features spread");
  add_graph_options(table, graph);
  add_model_rows_option(table, graph);
}

Transformed Diffusion::operator()(const Features& features, const std::optional<Graph>& given,
                                  const arma::vec& weights, const Context& context,
                                  Summary& summary) const {
  GraphOptions resolved = graph;
  const NodeGraph links = node_graph(features, given, weights, resolved, context, summary);
  const Transformed components = principal_components(features, dimensions, context, weights);
  const std::size_t nodes = links.masses.n_elem;
  arma::uvec rows(nodes);
  rows(links.node_of) = sequence(features.rows());
  const std::string key =
      fmt::format("diffusion {} {} {} {} {} {}", dimensions, alpha, steps, fingerprint(features),
                  fingerprint(links.whole), hash(weights));
  const Features smoothed = *cached<Features>(context, key, [&] {
    require_memory(32.0 * components.features.dense().n_elem, "diffusing the features",
                   "ask for fewer dimensions");
    const Features adjacency = adjacency_with_loops(links);
    const arma::mat start = components.features.dense().cols(rows);
    arma::mat values = start;
    for (std::size_t step = 0; step < steps; ++step) {
      report_progress(context, {"diffusing", step, steps});
      values = project(values, adjacency, context);
      values = alpha * values + (1 - alpha) * start;
    }
    return arma::mat(values.cols(links.node_of));
  });
  // A new row takes one such step.
  const Interpolation::Own own{dynamic_cast<const Projection&>(*components.transform), 1 - alpha};
  SavedRows stored = stored_rows(features, links, smoothed.dense().cols(rows), sequence(nodes), {},
                                 resolved, context, summary);
  return {std::make_shared<Interpolation>(std::move(stored.interpolator), std::move(stored.values),
                                          own),
          smoothed};
}

}  // namespace semisup
