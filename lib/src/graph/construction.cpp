#include "graph/construction.hpp"

#include <cmath>

#include "core/cache.hpp"
#include "core/huge_pages.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "data/distinct_rows.hpp"
#include "data/feature_storage.hpp"
#include "graph/neighbors.hpp"
#include "graph/spanning_tree.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// In the list of edges, in the matrix, and in the solvers' copy of it.
constexpr double bytes_per_edge = 16 + 32 + 24;

struct BuiltGraph {
  BridgedGraph graphs;
  GraphOptions options;
  std::optional<double> recall;
  std::size_t bridges;
};

/// Turns lengths into weights.
class Weigher {
 public:
  /// `reaches` holds each row's distance to its last neighbor.
  Weigher(const GraphOptions& options, arma::vec reaches)
      : options_(options), reaches_(std::move(reaches)) {}

  /// `forth` is the part of a neighbor's place that the edge's second row has with the first, and
  /// `back` the reverse.
  double operator()(const Edge& edge, double forth = 1, double back = 1) const {
    if (options_.weights == EdgeWeights::local) {
      return (forth * bell(2 * edge.value, reaches_[edge.from]) +
              back * bell(2 * edge.value, reaches_[edge.to])) /
             2;
    }
    return std::max(forth, back) *
           (options_.weights == EdgeWeights::binary ? 1 : bell(edge.value, *options_.width));
  }

  bool spans_gap(const Edge& edge) const { return edge.value > reach_of(edge); }

  /// A bridge starts from the weight of a last neighbor and falls with its squared length. A bell
  /// curve would fall to nothing, and no label would cross.
  double bridge(const Edge& edge) const {
    const double fall = spans_gap(edge) ? std::pow(reach_of(edge) / edge.value, 2) : 1;
    return (options_.weights == EdgeWeights::binary ? 1 : bell(2, 1) / 2) * std::max(fall, 1e-3);
  }

 private:
  double reach_of(const Edge& edge) const {
    return std::max(reaches_[edge.from], reaches_[edge.to]) * (1 + tie_tolerance);
  }

  /// A weight below 10⁻¹³ would be lost in any solver's rounding, so it is no edge.
  static double bell(double length, double width) {
    const double exponent = length == 0 ? 0 : length / width * length / width;
    return exponent < 30 ? std::exp(-exponent) : 0;
  }

  const GraphOptions& options_;
  arma::vec reaches_;
};

/// The part of a neighbor's place that `other`, at that distance, has with `row`: 1, 0, or between
/// if more rows tie for the last places than there are.
double place_among(const Neighbors& neighbors, std::size_t row, std::size_t other,
                   double distance) {
  const std::span rows(neighbors.rows.colptr(row), neighbors.rows.n_rows);
  const std::vector<Neighbor>& tied = neighbors.tied[row];
  if (std::ranges::find(rows, other) == rows.end() &&
      std::ranges::find(tied, other, &Neighbor::row) == tied.end()) {
    return 0;
  }
  if (tied.empty()) return 1;
  const std::span distances(neighbors.distances.colptr(row), rows.size());
  const auto is_last = [&](double length) { return are_tied(length, distances.back()); };
  const double places = std::ranges::count_if(distances, is_last);
  return is_last(distance) ? places / (places + tied.size()) : 1;
}

std::vector<Edge> neighbor_edges(const Neighbors& neighbors, bool mutual, const Weigher& weigh,
                                 const Context& context) {
  const std::size_t count = neighbors.rows.n_rows;
  std::size_t ties = 0;
  for (const auto& tied : neighbors.tied) ties += tied.size();
  std::vector<Edge> edges;
  reserve_huge(edges, neighbors.rows.n_elem + ties);
  edges.resize(neighbors.rows.n_elem);
  for (std::size_t at = 0; at < edges.size(); ++at) {
    edges[at] = edge_between(at / count, neighbors.rows[at], neighbors.distances[at]);
  }
  for (std::size_t row = 0; row < neighbors.tied.size(); ++row) {
    for (const auto& [length, other] : neighbors.tied[row])
      edges.push_back(edge_between(row, other, length));
  }
  parallel_for(context, Blocks{edges.size(), 16384}, [&](Block block) {
    for (std::size_t at = block.begin; at < block.end; ++at) {
      const std::size_t soon = edges[std::min(at + 16, block.last())].to;
      __builtin_prefetch(neighbors.rows.colptr(soon));
      __builtin_prefetch(neighbors.rows.colptr(soon) + count - 1);
      __builtin_prefetch(&neighbors.tied[soon]);
      Edge& edge = edges[at];
      double forth = place_among(neighbors, edge.from, edge.to, edge.value);
      double back = place_among(neighbors, edge.to, edge.from, edge.value);
      const bool listed_twice = back > 0 && edge.from > edge.to;
      if (mutual) forth = back = std::min(forth, back);
      edge.value = listed_twice ? 0 : weigh(edge, forth, back);
    }
  });
  return edges;
}

void require_room_for_radius(const Features& features, const NeighborIndex& index, double radius,
                             const Context& context) {
  const arma::uvec sample = Random(0, "radius").sample(features.rows(), 64);
  arma::vec counts(sample.n_elem);
  index.search(features.select(sample), {features.rows(), radius}, context,
               [&](std::size_t i, std::span<const Neighbor> found) { counts[i] = found.size(); });
  require_memory(bytes_per_edge * arma::mean(counts) * features.rows() / 2,
                 fmt::format("a graph of radius {:.6g}", radius),
                 "use a smaller radius, or graph=knn");
}

std::vector<Edge> edges_within(double radius, const NeighborIndex& index, const Weigher& weigh,
                               const Context& context) {
  std::vector<std::vector<Edge>> of_row(index.rows());
  index.search_others({index.rows(), radius}, context,
                      [&](std::size_t row, std::span<const Neighbor> found) {
                        for (const auto& [length, other] : found) {
                          const Edge edge = edge_between(row, other, length);
                          if (row < other) of_row[row].push_back({edge.from, edge.to, weigh(edge)});
                        }
                      });
  std::vector<Edge> edges;
  for (auto& some : of_row) std::ranges::copy(std::exchange(some, {}), std::back_inserter(edges));
  return edges;
}

/// The distinct rows of some features, and a context in which to search them.
struct NodeRows {
  Features features;
  Context context;
};

/// Of many rows no model will keep all, so their copy and their index end with the result.
NodeRows node_rows(const Features& features, const Context& context) {
  const auto distinct = distinct_rows(features, context);
  if (distinct->rows.n_elem <= many_rows) return {distinct_features(features, context), context};
  return {features.select(distinct->rows), with_own_cache(context)};
}

std::vector<Edge> weighted_edges(const Neighbors& neighbors, const Features& features,
                                 const GraphOptions& options, const Weigher& weigh,
                                 const Context& context) {
  if (options.kind == GraphKind::knn || options.kind == GraphKind::mutual)
    return neighbor_edges(neighbors, options.kind == GraphKind::mutual, weigh, context);
  const NodeRows nodes = node_rows(features, context);
  const auto index = neighbor_index(nodes.features, options, nodes.context);
  if (options.kind == GraphKind::full)
    return edges_within(arma::datum::inf, *index, weigh, context);
  require_room_for_radius(nodes.features, *index, *options.radius, context);
  return edges_within(*options.radius, *index, weigh, context);
}

std::vector<Edge> bridges_for(const std::vector<Edge>& edges, const Neighbors& neighbors,
                              const Features& features, const GraphOptions& options,
                              const Context& context) {
  Components components(neighbors.rows.n_cols);
  for (const Edge& edge : edges) components.join(edge.from, edge.to);
  if (!options.connect || components.count() == 1) return {};
  const NodeRows nodes = node_rows(features, context);
  return spanning_edges(nodes.features, neighbors, components, options, nodes.context);
}

BridgedGraph with_bridges(std::size_t nodes, std::vector<Edge> edges,
                          const std::vector<Edge>& bridges, const Weigher& weigh,
                          const Context& context) {
  const auto add_bridges = [&](bool across_gaps) {
    const std::size_t before = edges.size();
    for (const Edge& edge : bridges) {
      if (weigh.spans_gap(edge) == across_gaps)
        edges.push_back({edge.from, edge.to, weigh.bridge(edge)});
    }
    return edges.size() > before;
  };
  add_bridges(false);
  const Graph core(symmetric_matrix(nodes, edges, context));
  return {add_bridges(true) ? Graph(symmetric_matrix(nodes, edges, context)) : core, core};
}

BuiltGraph construct_graph(const Features& features, GraphOptions options, const Context& context) {
  const std::size_t nodes = distinct_rows(features, context)->rows.n_elem;
  const double n = nodes;
  if (options.kind == GraphKind::full) {
    require_memory(bytes_per_edge * n * n / 2, fmt::format("a full graph on {} rows", n),
                   "use graph=knn");
  }
  require_memory((bytes_per_edge + 32) * n * std::min<double>(*options.neighbors, n),
                 "the graph of neighbors", "ask for fewer neighbors");

  std::shared_ptr<const Neighbors> neighbors = [&] {
    const NodeRows rows = node_rows(features, context);
    return shared_neighbors(rows.features, *options.neighbors, options, rows.context);
  }();
  const arma::vec reaches = neighbors->distances.empty()
                                ? arma::vec(nodes)
                                : arma::vec(neighbors->distances.tail_rows(1).t());
  const arma::vec positive = arma::nonzeros(reaches);
  const double usual = positive.empty() ? 1 : arma::median(positive);
  if (options.weights == EdgeWeights::gaussian) options.width = options.width.value_or(usual / 2);
  if (options.kind == GraphKind::radius) options.radius = options.radius.value_or(usual);

  const Weigher weigh(options, reaches);
  std::vector<Edge> edges = weighted_edges(*neighbors, features, options, weigh, context);
  std::erase_if(edges, [](const Edge& edge) { return edge.value == 0; });
  const std::vector<Edge> bridges = bridges_for(edges, *neighbors, features, options, context);
  const std::optional<double> recall = neighbors->recall;
  neighbors.reset();  // to make room
  return {with_bridges(nodes, std::move(edges), bridges, weigh, context), options, recall,
          bridges.size()};
}

OptionTable graph_table(GraphOptions& options) {
  OptionTable table("graph");
  add_graph_options(table, options);
  return table;
}

std::shared_ptr<const BuiltGraph> cached_graph(const Features& features, GraphOptions options,
                                               const Context& context, const Context& keeper) {
  if (options.kind == GraphKind::full) options.search = Search::exact;
  const auto distinct = distinct_rows(features, context);
  const std::size_t nodes = distinct->rows.n_elem;
  options = with_search_resolved(options, features, nodes);
  options.neighbors = options.neighbors.value_or(usual_neighbors(nodes));
  const OptionTable table = graph_table(options);
  table.check();
  // A search that turns out exact has no use for them, and the resolved options must read back.
  if (options.search == Search::exact) {
    options.probes = GraphOptions{}.probes;
    options.recall = GraphOptions{}.recall;
  }
  return cached<BuiltGraph>(keeper,
                            fmt::format("{} {}", to_string(table.spec()), fingerprint(features)),
                            [&] { return construct_graph(features, options, context); });
}

/// The graph with a node for each row. Equal rows form a ring. They share their node's edges,
/// each to all copies of a neighbor or to a few in turn.
Graph spread_over_rows(const Graph& graph, const DistinctRows& distinct, const Context& context) {
  constexpr std::size_t most_links = 4;
  const std::vector<arma::uvec> copies = members_of(distinct.numbers, graph.nodes());
  std::vector<Edge> edges;
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    const arma::uvec& own = copies[node];
    for (std::size_t i = 1; i < own.n_elem; ++i)
      edges.push_back(edge_between(own[i - 1], own[i], 1));
    if (own.n_elem > 2) edges.push_back(edge_between(own.back(), own.front(), 1));
    for_each_entry(graph.weights(), node, [&](std::size_t other, double weight) {
      const arma::uvec& theirs = copies[other];
      if (std::pair(own.n_elem, node) < std::pair(theirs.n_elem, other)) return;
      const std::size_t links = std::min<std::size_t>(theirs.n_elem, most_links);
      for (std::size_t i = 0; i < own.n_elem * links; ++i) {
        edges.push_back(edge_between(own[i / links], theirs[i % theirs.n_elem],
                                     weight * theirs.n_elem / (own.n_elem * links)));
      }
    });
  }
  return Graph(symmetric_matrix(distinct.numbers.n_elem, edges, context));
}

void describe_construction(const BuiltGraph& built, Summary& summary) {
  if (built.recall) {
    summary.figures["recall"] = *built.recall;
    const std::string found = fmt::format(
        "the neighbor search was approximate, and found {:.0f}% of the true neighbors on a sample",
        std::floor(100 * *built.recall));
    if (*built.recall >= built.options.recall) {
      summary.notes.emplace_back(Topic::graph, found);
    } else {
      summary.warnings.emplace_back(Topic::inexact,
                                    fmt::format("{}; raise {}, or set {}", found, option("probes"),
                                                option("search", "exact")));
    }
  }
  if (built.bridges > 0) {
    summary.notes.push_back(remark(Topic::graph, "joined the graph's {} components with {}",
                                   built.bridges + 1, count_of(built.bridges, "weak edge")));
  }
}

}  // namespace

Context with_own_cache(Context context) {
  context.cache = Cache();
  return context;
}

std::size_t usual_neighbors(std::size_t rows) {
  return std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(rows)), 1, 10);
}

const std::vector<std::string>& edge_weight_names() {
  static const std::vector<std::string> names{"local", "gaussian", "binary"};
  return names;
}

void add_search_options(OptionTable& table, Metric& metric, Search& search) {
  table.add("metric", metric, {"auto", "euclidean", "cosine"},
            "Distance between rows; auto is cosine for sparse features with over 90% zeros");
  table.add("search", search, {"auto", "exact", "approximate"},
            "How neighbors are found; auto is exact up to 20,000 rows (50,000 sparse ones)");
}

void add_graph_options(OptionTable& table, GraphOptions& options) {
  table.add("graph", options.kind, {"knn", "mutual", "radius", "full"},
            "Which rows get an edge: neighbors either way or both ways, those near, or all");
  table.add("neighbors", options.neighbors, at_least(1),
            "Neighbors of each row; auto is 10, or the root of the number of rows if less");
  table.add("radius", options.radius, above(0),
            "Longest edge of a radius graph; auto is the median distance to the last neighbor");
  table.add("weights", options.weights, edge_weight_names(),
            "A bell curve scaled to each row's neighbors, one of a set width, or 1");
  table.add("width", options.width, above(0),
            "Width of Gaussian weights; auto is half the median distance to the last neighbor");
  table.add("connect", options.connect, "Join the components, so that labels reach every row");
  add_search_options(table, options.metric, options.search);
  table.add("probes", options.probes, at_least(1),
            "Cells of about 128 rows in which an approximate search looks at first");
  table.add("recall", options.recall, at_least(0).at_most(1),
            "Share of the true neighbors that an approximate search works to find, or warns");

  table.needs("radius", "graph=radius", [&] { return options.kind == GraphKind::radius; });
  table.needs("width", "weights=gaussian",
              [&] { return options.weights == EdgeWeights::gaussian; });
  table.needs("search", "a graph other than full", [&] {
    return options.kind != GraphKind::full || options.search != Search::approximate;
  });
  for (const char* name : {"probes", "recall"}) {
    table.needs(name, "a search that may be approximate",
                [&] { return options.kind != GraphKind::full && options.search != Search::exact; });
  }
}

Graph build_graph(const Features& features, const GraphOptions& options, const Context& context) {
  GraphOptions given = options;
  GraphOptions defaults;
  graph_table(given).check_needs(graph_table(defaults));
  const SerialBlas serial_blas;
  Summary unused;
  return graph_of(features, {}, given, context, unused);
}

Graph graph_of(const Features& features, const std::optional<Graph>& given, GraphOptions& options,
               const Context& context, Summary& summary) {
  const Graph graph = bridged_graph_of(features, given, options, context, summary, context).whole;
  if (given) return *given;
  const std::string key = fmt::format("rows {} {}", fingerprint(graph), fingerprint(features));
  return *cached<Graph>(context, key, [&] {
    return spread_over_rows(graph, *distinct_rows(features, context), context);
  });
}

BridgedGraph bridged_graph_of(const Features& features, const std::optional<Graph>& given,
                              GraphOptions& options, const Context& context, Summary& summary,
                              const Context& keeper) {
  const Stopwatch stopwatch;
  const auto built = given ? nullptr : cached_graph(features, options, context, keeper);
  if (built) {
    const std::optional<std::size_t> model_rows = options.model_rows;
    options = built->options;
    options.model_rows = model_rows;
    if (const std::size_t nodes = built->graphs.whole.nodes(); nodes < features.rows()) {
      summary.figures["nodes"] = nodes;
    }
    describe_construction(*built, summary);
  } else if (GraphOptions usual;
             to_string(graph_table(options).spec()) != to_string(graph_table(usual).spec())) {
    summary.warnings.emplace_back(Topic::graph,
                                  "the options that build a graph do not change the given one");
  }
  BridgedGraph graphs = given ? BridgedGraph{*given, *given} : built->graphs;
  summary.figures["edges"] = graphs.whole.weights().n_nonzero / 2.0;
  summary.graph_seconds += stopwatch.seconds();
  return graphs;
}

}  // namespace semisup
