#include "learners/automatic/views.hpp"

#include "core/fail.hpp"
#include "data/component_columns.hpp"
#include "data/compression.hpp"
#include "data/content_order.hpp"
#include "data/feature_storage.hpp"
#include "data/pca.hpp"
#include "data/sampled_rows.hpp"
#include "data/scaling.hpp"
#include "data/selection.hpp"
#include "data/soft_normalization.hpp"
#include "graph/search/metric.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/automatic/hops.hpp"
#include "learners/represent/representation.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

ViewKind view_holding(ColumnKind kind) {
  if (kind == ColumnKind::text) return ViewKind::words;
  return kind == ColumnKind::embedding ? ViewKind::vectors : ViewKind::table;
}

Features typical_rows(const Features& features) {
  return features.select(
      content_sample(features, sequence(features.rows()), tuning::typical_rows, 0));
}

}  // namespace

const ViewTraits& traits_of(ViewKind kind) {
  using enum ViewKind;
  static const std::map<ViewKind, ViewTraits> all{
      {given, {.is_baseline = true}},
      {table, {.is_baseline = true}},
      {words, {.is_baseline = true}},
      {vectors, {.is_baseline = true}},
      {plain, {.is_baseline = true}},
      {standardized, {.suffix = " (standardized)"}},
      {compressed, {.suffix = " (compressed)"}},
      {whitened, {.suffix = " (whitened)", .needs_clusters = true}},
      {leading, {.suffix = " (leading)", .needs_clusters = true}},
      {principal, {.suffix = " (principal)"}},
      {half_whitened, {.suffix = " (half whitened)"}},
      {diffused, {.suffix = " (diffused)"}},
      {hops, {.suffix = " (hops)"}},
  };
  return all.at(kind);
}

arma::uvec features_in(ViewKind part, const Problem& problem) {
  const Features& features = problem.features;
  const auto is_number = [](const ColumnSpan& span) { return span.kind == ColumnKind::number; };
  if (std::ranges::all_of(problem.columns, is_number)) {
    const bool wide = features.dimensions() > tuning::widest_table;
    const ViewKind whole = mostly_zeros(features) ? ViewKind::words
                           : wide                 ? ViewKind::vectors
                                                  : ViewKind::table;
    const bool also = part == ViewKind::vectors && whole == ViewKind::table &&
                      are_principal_components(column_statistics(features, {.threads = 1}),
                                               features.select(sampled_rows(features.rows())));
    return sequence(part == whole || also ? features.dimensions() : 0);
  }
  arma::uvec inside(features.dimensions());
  for (const ColumnSpan& span : problem.columns) {
    if (view_holding(span.kind) == part) std::fill_n(inside.begin() + span.first, span.count, 1);
  }
  return arma::find(inside);
}

View View::then(const Transformed& step) const {
  const ColumnSpan vector{"view", ColumnKind::embedding, 0, step.features.dimensions()};
  View next{steps, problem.with_features(step.features, {vector})};
  next.steps.push_back(step.transform);
  return next;
}

const View& Views::get(ViewKind kind) {
  if (!made_.contains(kind)) made_.emplace(kind, make(kind));
  return made_.at(kind);
}

/// All the features, if none is of that kind.
View Views::part(ViewKind kind) const {
  const std::size_t all = problem_.features.dimensions();
  const arma::uvec kept = features_in(kind, problem_);
  if (kept.empty() || kept.n_elem == all) return {{}, problem_};
  const auto selection = std::make_shared<Selection>(all, kept);
  return {{selection}, selection->narrowed(problem_, context_)};
}

View Views::components(const View& view, std::size_t count) const {
  return view.then(principal_components(view.problem.features, count, context_));
}

View Views::narrowed(const View& view) const {
  if (view.problem.features.dimensions() <= tuning::widest_table) return view;
  return components(view, tuning::narrowed_width);
}

/// Principal components mean little across different units.
View Views::in_one_unit() {
  const View& table = get(ViewKind::table);
  const Features& features = table.problem.features;
  const ColumnStatistics& statistics = column_statistics(features, context_);
  const bool mixed =
      std::ranges::count(table.problem.columns, ColumnKind::category, &ColumnSpan::kind) > 0;
  if (mixed || !units_differ(statistics, typical_rows(features))) return get(ViewKind::plain);
  const TransformPtr scaling = standardization(statistics, !features.is_sparse());
  return narrowed(table.then({scaling, scaling->apply(features, context_)}));
}

/// Divides principal components by their variance raised to the exponent.
View Views::rescaled(const View& view, double exponent) const {
  const Features& features = view.problem.features;
  const arma::vec variance = column_statistics(features, context_).variance;
  if (variance.max() == 0) fail("every feature is constant");
  const arma::vec zeros(variance.n_elem);
  const auto scaling = std::make_shared<Scaling>(
      zeros, zeros,
      arma::pow(variance + tuning::whitening_ridge * arma::mean(variance), -exponent));
  return view.then({scaling, scaling->apply(features, context_)});
}

/// The radius is the spread along the strongest of these principal components.
View Views::normalized(const View& view) const {
  const Features& features = view.problem.features;
  const double variance = column_statistics(features, context_).variance.max();
  if (variance == 0) fail("every feature is constant");
  const auto map = std::make_shared<SoftNormalization>(features.dimensions(), std::sqrt(variance));
  return view.then({map, map->apply(features, context_)});
}

View Views::make(ViewKind kind) {
  using enum ViewKind;
  const std::size_t for_classes = tuning::components_per_class * problem_.labels.classes();
  switch (kind) {
    case given:
      break;
    case table:
    case words:
    case vectors:
      return part(kind);
    case plain:
      return narrowed(get(table));
    case standardized:
      return in_one_unit();
    case compressed: {
      const Features& features = get(table).problem.features;
      if (features.is_sparse() && features.dimensions() > tuning::widest_table) {
        fail("too many sparse features to compress");
      }
      const TransformPtr map = Compression::fit(to_dense(typical_rows(features)));
      return narrowed(get(table).then({map, map->apply(features, context_)}));
    }
    case whitened: {
      const View& view = get(standardized);
      const Features& features = view.problem.features;
      const std::size_t varying = column_statistics(features, context_).varying().n_elem;
      if (features.rows() < tuning::rows_per_whitened_feature * varying) {
        fail("too few rows to whiten so many features");
      }
      return rescaled(components(view, tuning::widest_table), 0.5);
    }
    case leading:
      return components(get(standardized), std::min(for_classes, tuning::widest_leading));
    case principal:
      return normalized(components(
          get(vectors), std::clamp(for_classes, tuning::embedding_width, tuning::widest_table)));
    case half_whitened:
      return rescaled(get(principal), 0.25);
    case diffused: {
      const View& view = get(words);
      Summary unused;
      return view.then(make_representation("diffusion")
                           .learn(view.problem.features, problem_.graph, context_, unused));
    }
    case hops:
      return get(given).then(hop_features(problem_.features, *problem_.graph, context_));
  }
  return {{}, problem_};
}

}  // namespace semisup
