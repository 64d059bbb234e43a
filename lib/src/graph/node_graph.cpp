#include "graph/node_graph.hpp"

#include "core/cache.hpp"
#include "core/hash.hpp"
#include "core/remark.hpp"
#include "data/distinct_rows.hpp"
#include "graph/edges.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

Graph with_masses(const Graph& graph, const NodeGraph& nodes, const Context& context) {
  const std::string key =
      fmt::format("masses {} {} {}", fingerprint(graph), hash(nodes.masses), nodes.is_built);
  return *cached<Graph>(context, key, [&] {
    return Graph(rescaled(graph.weights(), [&](std::size_t i, std::size_t j, double weight) {
      return weight * nodes.links(i, j);
    }));
  });
}

/// `count` of the candidates, which come in random order: first a few of each stratum.
arma::uvec stratified_sample(const arma::uvec& candidates, const arma::uvec& strata,
                             std::size_t count) {
  const arma::uvec groups = strata(candidates);
  arma::uvec seen(groups.max() + 1);
  const std::size_t quota = count / (4 * seen.n_elem) + 1;
  arma::uvec ranks(candidates.n_elem);
  for (std::size_t i = 0; i < ranks.n_elem; ++i)
    ranks[i] = std::min<std::size_t>(seen[groups[i]]++, quota);
  return arma::sort(candidates(arma::uvec(arma::stable_sort_index(ranks)).head(count)));
}

}  // namespace

NodeGraph node_graph(const Features& features, const std::optional<Graph>& given,
                     const arma::vec& weights, GraphOptions& options, const Context& context,
                     Summary& summary) {
  NodeGraph graph{
      bridged_graph_of(features, given, options, context, summary), {}, weights, !given};
  if (given) {
    graph.node_of = sequence(given->nodes());
    if (weights.empty()) graph.masses.ones(given->nodes());
  } else {
    const auto distinct = distinct_rows(features, context);
    graph.node_of = distinct->numbers;
    graph.masses = distinct->masses(weights);
  }
  if (arma::any(graph.masses != 1)) {
    graph.whole = with_masses(graph.whole, graph, context);
    graph.core = with_masses(graph.core, graph, context);
  }
  return graph;
}

void add_model_rows_option(OptionTable& table, GraphOptions& options) {
  table.add("model-rows", options.model_rows, at_least(1),
            "Most rows that the model keeps; auto is all up to 100,000, and 20,000 of more");
}

SavedRows stored_rows(const Features& features, const NodeGraph& graph, const arma::mat& values,
                      const arma::uvec& usable, const arma::uvec& strata,
                      const GraphOptions& options, const Context& context, Summary& summary) {
  // The nodes of a given graph may have equal features, and are merged only now.
  const auto distinct = distinct_rows(features, context);
  const auto number_of = [&](std::size_t node) {
    return graph.is_built ? node : distinct->numbers[node];
  };
  arma::vec masses(distinct->rows.n_elem);
  arma::uvec groups(masses.n_elem);
  for (const std::size_t node : usable) {
    const std::size_t number = number_of(node);
    masses[number] += graph.masses[node];
    if (!strata.empty()) groups[number] = std::max(groups[number], strata[node]);
  }

  arma::uvec kept = arma::find(masses);
  GraphOptions search = options;
  const std::size_t most =
      options.model_rows.value_or(kept.n_elem <= many_rows ? kept.n_elem : 20'000);
  if (kept.n_elem > most) {
    summary.notes.push_back(
        remark(Topic::sampling,
               "the model answers new rows from {} of the {} distinct rows; {} keeps more", most,
               kept.n_elem, option("model_rows")));
    kept = stratified_sample(kept, groups, most);
    if (search.search == Search::approximate) search.search = Search::automatic;
  }

  arma::uvec places(masses.n_elem, arma::fill::value(kept.n_elem));
  places(kept) = sequence(kept.n_elem);
  arma::mat means(values.n_rows, kept.n_elem);
  for (const std::size_t node : usable) {
    const std::size_t number = number_of(node);
    if (places[number] == kept.n_elem) continue;
    means.col(places[number]) += graph.masses[node] / masses[number] * values.col(node);
  }
  // Which rows are left out depends on the labels, so the index of the others is not cached.
  auto index =
      kept.n_elem == masses.n_elem
          ? neighbor_index(distinct_features(features, context), search, context)
          : std::make_shared<const NeighborIndex>(features.select(distinct->rows(kept)), search);
  return {{std::move(index), masses(kept), Interpolator::Rule::interpolate, options},
          std::move(means)};
}

}  // namespace semisup
