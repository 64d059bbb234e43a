// A row is unfamiliar if it lies far from every label, or in a part of the data that has far fewer
// labels than chance explains. The first finds a distant group even from few labels, and the second
// a class that touches the others. Both are judged on a sample. The model keeps a summary of
// that, which alone decides for every row, fitted or new.

#include <algorithm>
#include <semisup/advice.hpp>

#include "advice/label_deserts.hpp"
#include "advice/unfamiliar.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/content_order.hpp"
#include "data/drawn_rows.hpp"
#include "data/targets.hpp"
#include "graph/neighbors.hpp"
#include "model/prepared_model.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// How often chance alone may mark some rows, and how often it may bring a warning.
constexpr double marking_level = 0.12;
constexpr double warning_level = 0.03;

constexpr GraphOptions plain_search{.metric = Metric::euclidean, .connect = false};

arma::uvec rows_to_judge(const Problem& problem, std::uint64_t seed) {
  Random random(seed, "unfamiliar");
  const arma::uvec others = problem.labels.unlabeled_rows();
  const arma::uvec labeled = problem.labels.labeled_rows();
  const arma::uvec rows = arma::join_cols(others(random.sample(others.n_elem, 2000)),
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

/// The share of the nodes' edges that lead to a labeled row.
double labeled_neighbors(const Problem& sample, const arma::uvec& nodes) {
  double labeled = 0;
  double all = 0;
  for (const std::size_t node : nodes) {
    for_each_entry(sample.graph->weights(), node, [&](std::size_t next, double /*weight*/) {
      labeled += sample.labels[next] ? 1 : 0;
      ++all;
    });
  }
  return labeled / std::max(1.0, all);
}

/// What is found in the sample.
struct Strangers {
  /// 1 for each unlabeled row that is far from the labels, or in a desert.
  arma::uvec marks;
  /// Those that deserve a warning.
  std::vector<arma::uvec> groups{};
};

Strangers find_strangers(const Problem& sample, const Features& labeled_points,
                         const arma::uvec& strata, const Context& context) {
  const arma::uvec labeled = sample.labels.labeled_rows();
  const arma::uvec others = sample.labels.unlabeled_rows();
  const arma::mat nearest = NeighborIndex(labeled_points, plain_search)
                                .nearest(sample.features, 2, context)
                                .distances.t();
  const arma::vec to_label = nearest.col(0);
  const double usual = arma::median(to_label(others));
  const arma::vec gaps = nearest.col(1).eval()(labeled);
  const double radius = 3 * std::max(usual, gaps.max());
  arma::uvec far = to_label > (radius > 0 ? radius : arma::datum::inf);
  // No path leads from an island to a label, so it need not lie as far off.
  for (const arma::uvec& island : connected_parts(*sample.graph, sequence(far.n_elem))) {
    if (to_label(island).min() > std::max(gaps.max(), 2 * usual) && usual > 0) far(island).ones();
  }
  Strangers found{far};

  // suggest() spreads its picks, and gives a tight cluster few, since it needs few.
  const bool spread = arma::median(gaps) > usual;
  const double usual_share = labeled_neighbors(sample, others);
  arma::uvec clear(to_label.n_elem);
  for (const auto& [nodes, p_value] : label_deserts(sample, strata, context)) {
    if (p_value > marking_level || (spread && arma::median(to_label(nodes)) <= usual)) continue;
    // In many dimensions, rows that lie between the labels can form one connected set.
    if (labeled_neighbors(sample, nodes) > usual_share / 4) continue;
    found.marks(nodes).ones();
    if (p_value <= warning_level) clear(nodes).ones();
  }
  found.marks(labeled).zeros();
  // Fewer are stray rows, as any table has.
  const std::size_t least_group = std::max<std::size_t>(5, others.n_elem / 100);
  for (const arma::uvec& part : connected_parts(*sample.graph, arma::find(found.marks))) {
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

/// Warns of each group, the largest first, and names a typical row of it. The `points` are those of
/// the `rows`, and each stands for `scale` unlabeled rows.
void tell_groups(std::vector<arma::uvec> groups, const Features& points, const arma::uvec& rows,
                 double scale, Fit& fit, const Context& context) {
  std::ranges::stable_sort(groups, std::greater{}, &arma::uvec::size);
  fit.typical_unfamiliar.set_size(groups.size());
  for (std::size_t i = 0; const arma::uvec& group : groups) {
    const std::size_t typical = rows[group[most_typical(points.select(group), context)]];
    fit.typical_unfamiliar[i++] = typical;
    fit.summary.warnings.push_back(remark(
        Topic::unfamiliar,
        "a group of {}{} is unlike all labeled rows, and may be a class that has no label; row {} "
        "is typical of it, so label that next",
        scale > 1 ? "about " : "", count_of(std::lround(scale * group.n_elem), "row"),
        row_number(typical)));
  }
}

}  // namespace

void find_unfamiliar(const Problem& problem, double unlabeled_rows, Fit& fit,
                     const Context& context) {
  const SerialBlas serial_blas;
  Context own = context;
  own.cache = {};  // the sample depends on the labels
  const arma::uvec drawn = counted_rows(problem, judging_rows(problem.labels, own.seed));
  const Problem judged = problem.select(drawn);
  const arma::uvec places = rows_to_judge(judged, own.seed);
  const RowSpace space = RowSpace::of(judged, places, own);
  Problem sample = judged.select(places);
  sample = sample.with_features(space(sample.features, own));

  Strangers found{arma::uvec(places.n_elem)};
  const std::size_t others = sample.labels.unlabeled_rows().n_elem;
  // Links, votes and a rest class answer for rows that are unlike the labeled ones.
  if (!problem.graph && problem.votes.empty() && !problem.rest && others > 0) {
    sample.graph = build_graph(sample.features, plain_search, own);
    found = find_strangers(sample, space(judged.features.select(judged.labels.labeled_rows()), own),
                           label_strata(sample.labels, fit.probabilities.cols(drawn(places))), own);
    tell_groups(found.groups, sample.features, drawn(places), unlabeled_rows / others, fit, own);
  }
  const auto familiarity =
      std::make_shared<Familiarity>(Familiarity::fit(space, sample.features, found.marks, own));
  arma::uvec marks(problem.labels.rows());
  marks(familiarity->unfamiliar(problem.features, own)).ones();
  marks(problem.labels.labeled_rows()).zeros();
  fit.unfamiliar = arma::find(marks);
  if (const auto* pipeline = dynamic_cast<const PreparedModel*>(fit.model.get())) {
    PreparedModel::Steps steps = pipeline->steps();
    steps.familiarity = familiarity;
    fit.model = std::make_shared<PreparedModel>(std::move(steps));
  }
}

void mark_unfamiliar(const Problem& problem, Fit& fit, const Context& context) {
  const Labels& labels = problem.labels;
  if (arma::size(fit.probabilities) != arma::size(labels.classes(), labels.rows())) {
    fail("the fit is not of this problem");
  }
  const auto* pipeline = dynamic_cast<const PreparedModel*>(fit.model.get());
  if (problem.features.dimensions() == 0 || (pipeline && pipeline->steps().familiarity)) return;
  find_unfamiliar(problem, labels.unlabeled_rows().n_elem, fit, context);
}

}  // namespace semisup
