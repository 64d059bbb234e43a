#include "core/progress.hpp"
#include "core/text.hpp"
#include "graph/minimum_cut.hpp"
#include "learners/definition.hpp"
#include "learners/graph/transduction.hpp"
#include "model/iterations.hpp"
#include "model/precedence.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

void describe_mincut(MincutOptions& options, OptionTable& table) {
  add_graph_options(table, options.graph);
  table.add("max-iterations", options.max_iterations, at_least(1),
            "Most rounds, each of which expands every class once");
  add_model_rows_option(table, options.graph);
}

double cut_weight(const Graph& graph, const arma::uvec& classes) {
  double sum = 0;
  for (std::size_t i = 0; i < graph.nodes(); ++i) {
    for_each_entry(graph.weights(), i, [&](std::size_t j, double weight) {
      if (i < j && classes[i] != classes[j]) sum += weight;
    });
  }
  return sum;
}

/// The best of the labelings in which each unlabeled row keeps its class or takes `alpha`.
arma::uvec expansion(const Graph& graph, const CutNetwork& network, const NodeLabels& labels,
                     arma::uvec classes, std::size_t alpha) {
  const auto is_free = [&](std::size_t i) { return !labels.is_labeled(i) && classes[i] != alpha; };
  arma::vec capacities(graph.weights().n_nonzero);
  // What a row saves by taking alpha, apart from the capacities.
  arma::vec savings(graph.nodes());
  for (std::size_t i = 0; i < graph.nodes(); ++i) {
    if (!is_free(i)) continue;
    std::size_t at = graph.weights().col_ptrs[i];
    for_each_entry(graph.weights(), i, [&](std::size_t j, double weight) {
      const bool same = classes[i] == classes[j];
      if (is_free(j)) {
        // An edge that is cut now stays cut unless both ends move.
        capacities[at] = same ? weight : weight / 2;
        savings[i] += weight - capacities[at];
      } else if (same || classes[j] == alpha) {
        savings[i] += same ? -weight : weight;
      }
      ++at;
    });
  }
  const std::vector<bool> moves = network.cut(capacities, savings);
  for (std::size_t i = 0; i < graph.nodes(); ++i) {
    if (moves[i]) classes[i] = alpha;
  }
  return classes;
}

/// A cut has no probabilities. Two thirds go to a row's class, and the rest to its neighbors'.
arma::mat softened_cut(Transduction& task, const arma::uvec& classes) {
  arma::mat probabilities(task.labels().classes(), classes.n_elem);
  for (std::size_t i = 0; i < classes.n_elem; ++i) {
    const double degree = task.ordered_graph().degrees[i];
    probabilities(classes[i], i) = degree > 0 ? 2 * degree : 1;
    for_each_entry(task.graph().weights(), i,
                   [&](std::size_t j, double weight) { probabilities(classes[j], i) += weight; });
  }
  return arma::normalise(probabilities, 1);
}

void warn_of_isolated_classes(Transduction& task, const arma::uvec& classes) {
  const arma::vec labeled = task.labels().class_masses();
  const arma::vec masses = task.labels().masses();
  arma::vec sizes(labeled.n_elem);
  for (const std::size_t node : task.reached()) sizes[classes[node]] += masses[node];
  // A class that keeps under a tenth of the rows that its share of the labels suggests.
  const std::size_t starved =
      arma::accu(10 * sizes * arma::accu(labeled) < labeled * arma::accu(sizes));
  if (starved == 0) return;
  task.summary().warnings.emplace_back(
      Topic::fitting, "the lightest cut does little more than isolate the labels of " +
                          count_of(starved, "class", "classes") +
                          "; label more rows, or use spreading");
}

Fit fit_mincut(MincutOptions& options, const Problem& problem, const Context& context) {
  Transduction task(problem, options.graph, context);
  const NodeLabels& labels = task.labels();
  const std::size_t count = labels.classes();
  const CutNetwork network(task.graph());
  arma::uvec classes(labels.nodes());
  for (const std::size_t node : labels.labeled_nodes())
    classes[node] = labels.shares_at(node).index_max();

  std::vector<double> trace{cut_weight(task.graph(), classes)};
  // The classes whose expansion is known to gain nothing. Class 0 starts with every free row.
  std::size_t settled = 1;
  while (settled < count && trace.size() <= options.max_iterations) {
    double weight = trace.back();
    for (std::size_t step = 1; step <= count && settled < count; ++step) {
      report_progress(context, {"cutting the graph", step - 1, count});
      arma::uvec moved = expansion(task.graph(), network, labels, classes, step % count);
      ++settled;
      if (const double lighter = cut_weight(task.graph(), moved); lighter < weight * (1 - 1e-12)) {
        weight = lighter;
        classes = std::move(moved);
        settled = 1;
      }
    }
    trace.push_back(weight);
  }
  Summary& summary = task.summary();
  record_stop(summary, settled == count, trace.size() - 1);
  if (summary.converged) summary.stop_reason = "no class can expand with gain";
  summary.figures["cut"] = trace.back();
  summary.objective = std::move(trace);
  warn_of_isolated_classes(task, classes);
  return task.finish(softened_cut(task, classes), {.rule = ClassMass::off});
}

}  // namespace

const Definition<MincutOptions>& definition(const MincutOptions& /*options*/) {
  static const Definition<MincutOptions> mincut{
      .name = "mincut",
      .help = "Separates the classes by the lightest cut through the graph",
      .describe = describe_mincut,
      .fit = by_precedence<fit_mincut>,
      .counterpart = knn_counterpart<MincutOptions>,
      .traits = graph_traits<MincutOptions>};
  return mincut;
}

template class Method<MincutOptions>;
template Entry entry<MincutOptions>();

}  // namespace semisup
