#include "core/cache.hpp"
#include "data/distinct_rows.hpp"
#include "data/feature_storage.hpp"
#include "data/nystroem.hpp"
#include "data/products.hpp"
#include "graph/edges.hpp"
#include "learners/definition.hpp"
#include "learners/graph/transduction.hpp"
#include "numeric/checked.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

void describe_laprls(LapRlsOptions& options, OptionTable& table) {
  table.add("smoothness", options.smoothness, at_least(0).at_most(1e9),
            "Weight of half the mean squared change along an edge");
  table.add("regularization", options.regularization, at_least(1e-12),
            "Weight of the function's squared norm under the kernel");
  table.add("kernel-width", options.kernel_width, above(0),
            "Width of the RBF kernel; auto is the distance within which a tenth of the pairs lie");
  table.add("landmarks", options.landmarks, at_least(1), "Rows that the function is built on");
  add_graph_options(table, options.graph);
  add_mass_options(table, options.class_mass);
  add_model_rows_option(table, options.graph);
}

/// Φ L Φᵀ / ΣD.
arma::mat roughness_of(const arma::mat& basis, const Graph& graph, const Context& context) {
  const CompressedRows weights = sparse_rows(graph.weights());
  const arma::rowvec sums = degrees(graph).t();
  const arma::mat form =
      parallel_sum(context, Blocks{graph.nodes(), 512}, arma::mat(basis.n_rows, basis.n_rows),
                   [&](Block block, arma::mat& sum) {
                     const arma::mat part = columns_of(basis, block);
                     sum += part * ((part.each_row() % sums.subvec(block.begin, block.last())) -
                                    times(basis, weights, block))
                                       .t();
                   });
  return arma::symmatu(form) / std::max(arma::accu(sums), 1e-300);
}

Fit fit_laprls(LapRlsOptions& options, const Problem& problem, const Context& context) {
  Summary summary;
  const NodeGraph graph =
      node_graph(problem.features, problem.graph, problem.weights, options.graph, context, summary);
  const NodeLabels labels(problem.labels, problem.weights, graph.node_of, graph.masses.n_elem);
  const Features distinct = distinct_features(problem.features, context);
  if (!options.kernel_width) options.kernel_width = distance_quantile(distinct, 0.1, context);
  Features basis =
      rbf_features(distinct, *options.kernel_width, options.landmarks, context).features;
  if (!graph.is_built) basis = basis.select(distinct_rows(problem.features, context)->numbers);
  const auto roughness = cached<arma::mat>(
      context, fmt::format("roughness {} {}", fingerprint(basis), fingerprint(graph.whole)),
      [&] { return roughness_of(basis.dense(), graph.whole, context); });

  const arma::uvec nodes = labels.labeled_nodes();
  const arma::rowvec counts = labels.labeled_masses()(nodes).t();
  const double total = arma::accu(counts);
  const arma::mat design = basis.dense().cols(nodes);
  const arma::mat weighted = design.each_row() % arma::sqrt(counts / total);
  arma::mat system = weighted * weighted.t() + options.smoothness * *roughness;
  system.diag() += options.regularization;
  const arma::mat targets =
      arma::mat(labels.select(nodes).votes()) - labels.class_masses() / total * counts;
  const arma::mat weights =
      solve_positive(system, design * targets.t() / total, "the kernel regression");

  const arma::mat scores = project(weights.t(), basis, context);
  // The kernel's functions vanish away from the data, where the nearest rows still have an answer.
  return fit_of_nodes(with_class_mass(softmax(confidence_scale(scores, graph.masses) * scores),
                                      labels, options.class_mass, problem.shares),
                      sequence(labels.nodes()), graph, labels, problem.features, options.graph,
                      context, std::move(summary));
}

}  // namespace

const Definition<LapRlsOptions>& definition(const LapRlsOptions& /*options*/) {
  static const Definition<LapRlsOptions> laprls{
      .name = "laprls",
      .help = "Kernel least squares that also keeps the function smooth along the graph",
      .describe = describe_laprls,
      .fit = fit_laprls,
      .counterpart = knn_counterpart<LapRlsOptions>,
      .traits = [](const LapRlsOptions& options) {
        return Traits{.uses_shares = graph_traits(options).uses_shares};
      }};
  return laprls;
}

template class Method<LapRlsOptions>;
template Entry entry<LapRlsOptions>();

}  // namespace semisup
