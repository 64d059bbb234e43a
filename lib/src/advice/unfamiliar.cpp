// A row is unfamiliar if it lies far from every label, or in a part of the data that has far fewer
// labels than chance explains. The first finds a distant group even from few labels, and the second
// a class that touches the others. Both are judged on a sample, and then carried to all rows.

#include <algorithm>
#include <semisup/advice.hpp>

#include "advice/label_deserts.hpp"
#include "advice/row_space.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/content_order.hpp"
#include "graph/neighbors.hpp"

namespace semisup {
namespace {

/// How often chance alone may mark some rows, and how often it may bring a warning.
constexpr double marking_level = 0.12;
constexpr double warning_level = 0.03;

constexpr GraphOptions plain_search{.metric = Metric::euclidean, .connect = false};

arma::uvec rows_to_judge(const Problem& problem, std::uint64_t seed) {
  Random random(seed, "unfamiliar");
  const arma::uvec open = problem.labels.unlabeled_rows();
  const arma::uvec labeled = problem.labels.labeled_rows();
  const arma::uvec rows = arma::join_cols(open(random.sample(open.n_elem, 2000)),
                                          labeled(random.sample(labeled.n_elem, 1000)));
  return in_content_order(problem.features, arma::sort(rows));
}

/// Each row's class if the labels were sought class by class, and else 0 for all. Without that, a
/// large class with no more labels than the others would look like a desert.
arma::uvec label_strata(const Labels& labels, const arma::mat& probabilities) {
  arma::uvec classes = arma::index_max(probabilities, 0).t();
  for (const std::size_t row : labels.labeled_rows()) classes[row] = *labels[row];
  const arma::vec counts = arma::conv_to<arma::vec>::from(labels.counts());
  arma::vec expected(counts.n_elem);
  for (const std::size_t k : classes) expected[k] += arma::accu(counts) / classes.n_elem;
  // A class without labels leaves its share of them to the others, so some excess is no sign.
  const bool sought =
      counts.min() == counts.max() || arma::any(counts > 1.5 * expected + 2 * arma::sqrt(expected));
  return sought ? classes : arma::uvec(classes.n_elem);
}

/// What is found in the sample.
struct Strangers {
  /// Rows farther than this from every label are unfamiliar.
  double radius = 0;
  /// For each row: 1 if it is in a desert.
  arma::uvec deserted{};
  /// Those that deserve a warning.
  std::vector<arma::uvec> groups{};
};

Strangers find_strangers(const Problem& sample, const Features& labeled_points,
                         const arma::uvec& strata, const Context& context) {
  const arma::uvec labeled = sample.labels.labeled_rows();
  const arma::uvec open = sample.labels.unlabeled_rows();
  const arma::mat nearest = NeighborIndex(labeled_points, plain_search)
                                .nearest(sample.features, 2, context)
                                .distances.t();
  const arma::vec to_label = nearest.col(0);
  const double usual = arma::median(to_label(open));
  const double widest_gap = nearest.col(1).eval()(labeled).max();
  Strangers found{3 * std::max(usual, widest_gap), arma::uvec(to_label.n_elem)};

  arma::uvec clear(to_label.n_elem);
  for (const auto& [nodes, p_value] : label_deserts(sample, strata, context)) {
    // A tight cluster needs few labels, and suggest() gives it few.
    if (p_value > marking_level || arma::median(to_label(nodes)) <= usual) continue;
    found.deserted(nodes).ones();
    if (p_value <= warning_level) clear(nodes).ones();
  }
  const arma::uvec far = to_label > found.radius;
  // Fewer are stray rows, as any table has.
  const std::size_t least_group = std::max<std::size_t>(5, open.n_elem / 100);
  for (const arma::uvec& part : connected_parts(*sample.graph, arma::find(found.deserted + far))) {
    if (arma::any(clear(part)) || arma::accu(far(part)) >= least_group)
      found.groups.push_back(part);
  }
  return found;
}

/// The place of the point that is nearest to their mean.
std::size_t most_typical(const Features& points, const Context& context) {
  const Features mean = arma::mat(column_statistics(points, context).mean);
  return NeighborIndex(points, plain_search).nearest(mean, 1, context).rows[0];
}

void leave_out_of_acceptance(const Problem& problem, Fit& fit) {
  std::optional<Assessment>& assessment = fit.summary.assessment;
  if (!assessment || !assessment->accepted || !assessment->accepted->threshold) return;
  arma::vec confidence = arma::max(fit.probabilities, 0).t();
  confidence(fit.unfamiliar).fill(-1);
  const arma::uvec open = problem.labels.unlabeled_rows();
  assessment->accepted->share =
      1.0 * arma::accu(confidence(open) >= *assessment->accepted->threshold) / open.n_elem;
}

}  // namespace

void mark_unfamiliar(const Problem& problem, Fit& fit, const Context& context) {
  const Labels& labels = problem.labels;
  if (arma::size(fit.probabilities) != arma::size(labels.classes(), labels.rows())) {
    fail("the fit is not of this problem");
  }
  const arma::uvec open = labels.unlabeled_rows();
  if (problem.graph || problem.rest || open.empty()) return;
  const SerialBlas serial_blas;
  Context own = context;
  own.cache = {};  // the sample depends on the labels
  const arma::uvec rows = rows_to_judge(problem, own.seed);
  const RowSpace space(problem, rows, own);
  Problem sample = problem.select(rows);
  sample = sample.with_features(space(sample.features, own));
  sample.graph = build_graph(sample.features, plain_search, own);
  const Features labeled_points = space(problem.features.select(labels.labeled_rows()), own);
  const Strangers found = find_strangers(
      sample, labeled_points, label_strata(sample.labels, fit.probabilities.cols(rows)), own);

  // A row shares the fate of its nearest in the sample.
  const Familiarity near_labels(labeled_points, found.radius);
  const NeighborIndex index(sample.features, plain_search);
  const bool looks_up = arma::any(found.deserted) || !found.groups.empty();
  arma::uvec marked(labels.rows());
  arma::vec followers(rows.n_elem);
  const Blocks blocks{open.n_elem, 16'384};
  for (std::size_t b = 0; b < blocks.count(); ++b) {
    const arma::uvec some = open.subvec(blocks[b].begin, blocks[b].last());
    const Features points = space(problem.features.select(some), own);
    if (found.radius > 0) marked(some(near_labels.unfamiliar(points, own))).ones();
    if (!looks_up) continue;
    const arma::umat nearest = index.nearest(points, 1, own).rows;
    for (std::size_t i = 0; i < some.n_elem; ++i) {
      marked[some[i]] |= found.deserted[nearest[i]];
      followers[nearest[i]] += marked[some[i]];
    }
  }
  fit.unfamiliar = arma::find(marked);

  std::vector<std::pair<std::size_t, arma::uword>> groups;
  groups.reserve(found.groups.size());
  for (const arma::uvec& group : found.groups) {
    groups.emplace_back(arma::accu(followers(group)),
                        rows[group[most_typical(sample.features.select(group), own)]]);
  }
  std::ranges::sort(groups, std::greater{});
  fit.typical_unfamiliar.set_size(groups.size());
  for (std::size_t i = 0; const auto& [size, typical] : groups) {
    fit.typical_unfamiliar[i++] = typical;
    fit.summary.warnings.push_back(remark(
        Topic::unfamiliar,
        "a group of {} is unlike all labeled rows, and may be a class that has no label; row {} "
        "is typical of it, so label that next",
        count_of(size, "row"), typical));
  }
  leave_out_of_acceptance(problem, fit);
}

}  // namespace semisup
