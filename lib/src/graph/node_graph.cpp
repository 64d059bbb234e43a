#include "graph/node_graph.hpp"

#include "core/cache.hpp"
#include "core/hash.hpp"
#include "core/progress.hpp"
#include "core/remark.hpp"
#include "data/distinct_rows.hpp"
#include "data/feature_storage.hpp"
#include "graph/edges.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

Graph with_masses(const Graph& graph, const Nodes& nodes, const Context& context) {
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

Nodes nodes_of(const Features& features, const std::optional<Graph>& given,
               const arma::vec& weights, const Context& context) {
  if (given) {
    return {sequence(given->nodes()),
            weights.empty() ? arma::vec(arma::ones(given->nodes())) : weights, false};
  }
  const auto distinct = distinct_rows(features, context);
  return {distinct->numbers, distinct->masses(weights), true};
}

/// The graphs are kept in the cache of `keeper`.
NodeGraph kept_node_graph(const Features& features, const std::optional<Graph>& given,
                          const arma::vec& weights, GraphOptions& options, const Context& context,
                          Summary& summary, const Context& keeper) {
  NodeGraph graph{bridged_graph_of(features, given, options, context, summary, keeper),
                  nodes_of(features, given, weights, context)};
  if (arma::any(graph.masses != 1)) {
    graph.whole = with_masses(graph.whole, graph, keeper);
    graph.core = with_masses(graph.core, graph, keeper);
  }
  return graph;
}

/// The whole and its core, which most often are one.
auto both_ordered(const BridgedGraph& graph, const Context& context) {
  const auto core = ordered(graph.core, context);
  const bool same = &graph.whole.weights() == &graph.core.weights();
  return std::pair(same ? core : ordered(graph.whole, context), core);
}

/// What is cached of a graph on many rows.
struct LargeGraph {
  GraphOptions options;
  Summary summary{};
  std::shared_ptr<const OrderedGraph> whole{};
  std::shared_ptr<const OrderedGraph> core{};
};

std::shared_ptr<const LargeGraph> large_graph(const Problem& problem, GraphOptions options,
                                              const Context& context) {
  OptionTable table("graph");
  add_graph_options(table, options);
  const std::string key = fmt::format("{} {} {}", to_string(table.spec()),
                                      fingerprint(problem.features), hash(problem.weights));
  return cached<LargeGraph>(context, key, [&] {
    LargeGraph large{options};
    const NodeGraph graph = kept_node_graph(problem.features, {}, problem.weights, large.options,
                                            context, large.summary, with_own_cache(context));
    std::tie(large.whole, large.core) = both_ordered(graph, context);
    return large;
  });
}

}  // namespace

NodeGraph node_graph(const Features& features, const std::optional<Graph>& given,
                     const arma::vec& weights, GraphOptions& options, const Context& context,
                     Summary& summary) {
  return kept_node_graph(features, given, weights, options, context, summary, context);
}

OrderedNodeGraph ordered_node_graph(const Problem& problem, GraphOptions& options,
                                    const Context& context, Summary& summary) {
  const Stopwatch stopwatch;
  const double seconds_before = summary.graph_seconds;
  OrderedNodeGraph result{};
  if (problem.graph || distinct_rows(problem.features, context)->rows.n_elem <= many_rows) {
    const NodeGraph graph =
        node_graph(problem.features, problem.graph, problem.weights, options, context, summary);
    const auto [whole, core] = both_ordered(graph, context);
    result = {graph, whole, core, graph.core};
  } else {
    const auto large = large_graph(problem, options, context);
    const std::optional<std::size_t> model_rows = options.model_rows;
    options = large->options;
    options.model_rows = model_rows;
    std::ranges::copy(large->summary.notes, std::back_inserter(summary.notes));
    std::ranges::copy(large->summary.warnings, std::back_inserter(summary.warnings));
    summary.figures.insert(large->summary.figures.begin(), large->summary.figures.end());
    result = {nodes_of(problem.features, {}, problem.weights, context), large->whole, large->core};
  }
  summary.graph_seconds = seconds_before + stopwatch.seconds();
  return result;
}

void add_model_rows_option(OptionTable& table, GraphOptions& options) {
  table.add("model-rows", options.model_rows, at_least(1),
            "Most rows that the model keeps; auto is all up to 100,000, and 20,000 of more");
}

SavedRows stored_rows(const Features& features, const Nodes& graph, const arma::mat& values,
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
