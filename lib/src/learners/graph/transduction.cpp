#include "learners/graph/transduction.hpp"

#include <fmt/format.h>

#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "graph/outward.hpp"
#include "model/graph_model.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

bool holds_a_label(const arma::uvec& nodes, const NodeLabels& labels) {
  return std::ranges::any_of(nodes, [&](std::size_t node) { return labels.is_labeled(node); });
}

OrderedNodeGraph graph_if_it_fits(const Problem& problem, GraphOptions& options,
                                  const Context& context, Summary& summary) {
  // A solver holds a few tables of scores, and five more for up to 16 classes at a time.
  const double classes = problem.labels.classes();
  require_memory(
      40 * (classes + std::min(classes, 16.0)) * problem.labels.rows(),
      fmt::format("propagating {} over {}", count_of(problem.labels.classes(), "class", "classes"),
                  count_of(problem.labels.rows(), "row")),
      "merge classes, or label fewer rows at a time");
  return ordered_node_graph(problem, options, context, summary);
}

/// Rescaling leaves ragged borders between the classes. A few steps in which each unlabeled row
/// takes its neighbors' mean draw them into the graph's thin places.
void smooth_borders(const OrderedGraph& graph, const NodeLabels& labels, const Context& context,
                    arma::mat& probabilities) {
  constexpr int steps = 3;
  const arma::rowvec roots = arma::sqrt(graph.degrees(graph.rows)).t();
  arma::mat current = probabilities.cols(graph.rows);
  arma::mat& scaled = probabilities;  // free until the end
  for (int step = 0; step < steps; ++step) {
    scaled = current;
    scaled.each_row() %= roots;
    parallel_for(context, node_blocks(graph.normalized), [&](Block block) {
      const arma::mat means = arma::normalise(times(scaled, graph.normalized, block), 1);
      for (std::size_t i = block.begin; i < block.end; ++i) {
        if (roots[i] > 0 && !labels.is_labeled(graph.rows[i]))
          current.col(i) = means.col(i - block.begin);
      }
    });
  }
  probabilities = current.cols(graph.places);
}

/// Labels on equal rows tell that row's class shares directly, which a graph would blur. So a node
/// takes the shares of its labels, and the method's own answer counts as one of those.
void trust_repeated_labels(const NodeLabels& labels, arma::mat& probabilities) {
  for (const std::size_t node : arma::find(labels.labeled_masses() > 1).eval()) {
    const double own = 1 / labels.labeled_masses()[node];
    probabilities.col(node) = own * probabilities.col(node) + (1 - own) * labels.shares_at(node);
  }
}

}  // namespace

Fit fit_of_nodes(arma::mat probabilities, const arma::uvec& reached, const Nodes& graph,
                 const NodeLabels& labels, const Features& features, const GraphOptions& options,
                 const Context& context, Summary summary) {
  if (graph.is_built) trust_repeated_labels(labels, probabilities);
  Fit fit{.summary = std::move(summary)};
  if (features.dimensions() == 0) {
    fit.model = std::make_shared<GraphModel>(labels.classes());
  } else {
    // A sample must miss neither a small class nor its labels.
    arma::uvec strata = 2 * arma::index_max(probabilities, 0).t();
    for (const std::size_t node : labels.labeled_nodes())
      strata[node] = 2 * labels.shares_at(node).index_max() + 1;
    SavedRows stored =
        stored_rows(features, graph, probabilities, reached, strata, options, context, fit.summary);
    fit.model =
        std::make_shared<GraphModel>(std::move(stored.interpolator), std::move(stored.values));
  }
  arma::uvec is_reached(labels.nodes());
  is_reached(reached).ones();
  fit.unreached = arma::find(is_reached(graph.node_of) == 0);
  fit.probabilities =
      graph.is_built ? arma::mat(probabilities.cols(graph.node_of)) : std::move(probabilities);
  return fit;
}

std::vector<LabeledComponent> labeled_components(const OrderedGraph& graph,
                                                 const NodeLabels& labels) {
  std::vector<LabeledComponent> found;
  for (std::size_t number = 0; number < graph.components.size(); ++number) {
    const arma::uvec rows = graph.rows_of(graph.components[number]);
    if (!holds_a_label(rows, labels)) continue;
    const NodeLabels own = labels.select(rows);
    found.push_back({number, rows, own, arma::find(own.class_masses())});
  }
  return found;
}

void set_probabilities(const LabeledComponent& component, arma::mat scores, const arma::vec& masses,
                       arma::mat& probabilities) {
  if (scores.n_rows > 1) scores *= confidence_scale(scores, masses);
  probabilities(component.classes, component.nodes) = softmax(std::move(scores));
}

Transduction::Transduction(const Problem& problem, GraphOptions& options, const Context& context)
    : problem_(problem),
      options_(options),
      context_(context),
      graphs_(graph_if_it_fits(problem, options, context, summary_)),
      labels_(problem.labels, problem.weights, graphs_.node_of, graphs_.masses.n_elem) {
  arma::uvec is_reached(labels_.nodes());
  for (const Block component : ordered_graph().components) {
    const arma::uvec rows = ordered_graph().rows_of(component);
    if (holds_a_label(rows, labels())) is_reached(rows).ones();
  }
  reached_ = arma::find(is_reached);
  unreached_ = arma::find(is_reached == 0);
}

const Graph& Transduction::graph() {
  if (!graphs_.plain_core) graphs_.plain_core = unordered(ordered_graph(), context_);
  return *graphs_.plain_core;
}

void Transduction::cross_bridges(arma::mat& probabilities) {
  arma::vec sizes = arma::sqrt(graphs_.whole->degrees);
  sizes(unreached_).zeros();
  extend_outward(*graphs_.whole, arma::ones(sizes.n_elem), sizes, probabilities);
  reached_ = sequence(sizes.n_elem);
  unreached_.reset();
}

void Transduction::fill_faint(const arma::vec& damping, const arma::vec& sizes,
                              std::string_view limit, arma::mat& probabilities) {
  arma::uvec is_faint(sizes.n_elem);
  is_faint(reached_) = sizes(reached_) == 0;
  if (!arma::any(is_faint)) return;
  extend_outward(ordered_graph(), damping, sizes, probabilities);
  summary_.notes.push_back(remark(
      Topic::graph, "{} had scores below {}, and followed neighbors that lie nearer to the labels",
      count_of(arma::accu(is_faint(graphs_.node_of)), "row"), limit));
}

arma::mat Transduction::rescaled(arma::mat probabilities, const ClassMassOptions& mass) const {
  if (unreached_.empty()) {
    probabilities = with_class_mass(std::move(probabilities), labels_, mass, problem_.shares);
  } else {
    probabilities.cols(reached_) = with_class_mass(probabilities.cols(reached_),
                                                   labels_.select(reached_), mass, problem_.shares);
  }
  probabilities.cols(unreached_).fill(1.0 / probabilities.n_rows);
  if (mass.rule == ClassMass::sharpened)
    smooth_borders(ordered_graph(), labels(), context_, probabilities);
  return probabilities;
}

Fit Transduction::finish(arma::mat probabilities, const ClassMassOptions& mass) {
  probabilities = rescaled(std::move(probabilities), mass);
  if (!unreached_.empty() && options_.connect && !problem_.graph) cross_bridges(probabilities);
  Fit fit = fit_of_nodes(std::move(probabilities), reached_, graphs_, labels_, problem_.features,
                         options_, context_, std::move(summary_));
  if (!fit.unreached.empty()) {
    fit.summary.warnings.push_back(
        remark(Topic::unreached, "{} no path to a label; label a row in each part of the graph{}",
               count_of(fit.unreached.n_elem, "row has", "rows have"),
               problem_.graph ? "" : ", or set connect=true"));
  }
  return fit;
}

}  // namespace semisup
