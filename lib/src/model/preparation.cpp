#include "model/preparation.hpp"

#include <cmath>

#include "core/cache.hpp"
#include "core/hash.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "data/feature_storage.hpp"
#include "data/products.hpp"
#include "data/sampled_rows.hpp"
#include "model/inner_fit.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

class RowsInMemory final : public TrainingRows {
 public:
  explicit RowsInMemory(const Problem& problem) : problem_(problem) {}

  std::size_t count() const override { return problem_.features.rows(); }
  Features select(const arma::uvec& rows) const override { return problem_.features.select(rows); }
  Features range(Block rows) const override {
    return row_range(problem_.features, rows.begin, rows.end);
  }
  ColumnStatistics statistics(const TransformPtr& transform,
                              const Context& context) const override {
    const Features& raw = problem_.features;
    return column_statistics(transform ? transform->apply(raw, context) : raw, problem_.weights,
                             context);
  }

 private:
  const Problem& problem_;
};

/// The features that are measurements. The reader has already given the others their scale.
arma::uvec measured_features(const std::vector<ColumnSpan>& columns, std::size_t dimensions) {
  arma::uvec measured(dimensions, arma::fill::ones);
  for (const ColumnSpan& column : columns) {
    if (column.kind != ColumnKind::number) std::fill_n(&measured[column.first], column.count, 0);
  }
  return arma::find(measured);
}

std::string feature_in_words(const std::vector<ColumnSpan>& columns, std::size_t feature) {
  for (const ColumnSpan& column : columns) {
    if (column.first == feature && column.count == 1) return "the column '" + column.name + "'";
  }
  return fmt::format("feature {}", feature);
}

/// The first row that holds `value`, which is one of the feature's extremes.
std::size_t row_holding(const TrainingRows& rows, std::size_t feature, double value) {
  const Blocks blocks{rows.count(), 4096};
  for (std::size_t b = 0; b < blocks.count(); ++b) {
    const Features part = rows.range(blocks[b]);
    for (std::size_t i = 0; i < part.rows(); ++i) {
      const double held = part.is_sparse() ? part.sparse()(feature, i) : part.dense()(feature, i);
      if (held == value) return blocks[b].begin + i;
    }
  }
  return rows.count();
}

std::string wild_cell_warning(const TrainingRows& rows, const std::vector<ColumnSpan>& columns,
                              const ColumnStatistics& statistics,
                              const std::vector<OrdinaryRange>& ranges, bool clipped) {
  const auto [j, low, high] = ranges.front();
  const double value =
      statistics.max[j] - high > low - statistics.min[j] ? statistics.max[j] : statistics.min[j];
  const std::string others =
      ranges.size() == 1
          ? ""
          : fmt::format(", and {} such values",
                        count_of(ranges.size() - 1, "more column has", "more columns have"));
  return fmt::format(
      "row {} holds {} in {}, far outside its other values ({:.4g} to {:.4g}){}; {}. If it stands "
      "for no value, make it a gap: {}",
      row_number(row_holding(rows, j, value)), value, feature_in_words(columns, j), low, high,
      others, clipped ? "such values were moved closer" : "unscaled, it may ruin the fit",
      option("missing", fmt::to_string(value)));
}

/// Standardizes the `measured` features, and fills each gap with its feature's mean.
std::shared_ptr<const Scaling> scaling_of(const ColumnStatistics& statistics,
                                          const arma::uvec& measured, bool center) {
  const auto all = standardization(statistics, center);
  arma::vec shift(all->inputs());
  arma::vec factor(all->inputs(), arma::fill::ones);
  shift(measured) = all->shift()(measured);
  factor(measured) = all->factor()(measured);
  return std::make_shared<Scaling>(statistics.mean, std::move(shift), std::move(factor));
}

}  // namespace

Features Preparation::apply(const Features& features, const Context& context) const {
  const Features clipped = clipping ? clipping->apply(features, context) : features;
  return keeps_gaps ? scaling->apply_keeping_gaps(clipped, context)
                    : scaling->apply(clipped, context);
}

Preparation learn_preparation(const TrainingRows& rows, const std::vector<ColumnSpan>& columns,
                              Scale& scale, const Traits& method, const Context& context,
                              Summary& summary) {
  Preparation result;
  const Features sample = rows.select(sampled_rows(rows.count()));
  const arma::uvec measured = measured_features(columns, sample.dimensions());
  ColumnStatistics statistics = rows.statistics(nullptr, context);

  const auto ranges = find_wild_cells(sample, statistics, rows.count(), measured);
  if (!ranges.empty()) {
    const bool clips = scale != Scale::none;
    summary.warnings.emplace_back(Topic::cells,
                                  wild_cell_warning(rows, columns, statistics, ranges, clips));
    if (clips) {
      result.clipping = Clipping::around(ranges, sample);
      statistics = rows.statistics(result.clipping, context);
    }
    // The units are judged by the ordinary values.
    for (const auto& [j, low, high] : ranges) {
      statistics.min[j] = low;
      statistics.max[j] = high;
    }
  }

  if (scale == Scale::automatic) {
    const bool mixed = measured.n_elem < sample.dimensions();
    const bool differ = !method.wants_raw_features &&
                        (mixed ? !measured.empty() : units_differ(statistics, sample));
    scale = differ ? Scale::standard : Scale::none;
    if (differ) {
      summary.notes.emplace_back(Topic::preparation,
                                 "standardized the columns, because their units seem to differ");
    }
  }
  result.scaling = scale == Scale::standard ? scaling_of(statistics, measured, !sample.is_sparse())
                                            : imputation(statistics);

  result.keeps_gaps = method.accepts_missing;
  return result;
}

Prepared prepare(const Problem& problem, Scale& scale, const Traits& method, const Context& context,
                 Summary& summary) {
  struct Learned {
    Preparation preparation;
    /// Unset if they are the problem's own, which may be a view that must not be kept.
    std::optional<Features> features;
    Scale scale;
    Summary remarks;
  };
  std::string key =
      fmt::format("{} {} {} {} {}", fingerprint(problem.features), hash(arma::mat(problem.weights)),
                  static_cast<int>(scale), method.wants_raw_features, method.accepts_missing);
  for (const auto& [name, kind, first, count, weight] : problem.columns) {
    key += fmt::format(" {} {} {}", hash(std::string_view(name)), static_cast<int>(kind), count);
  }
  const auto entry = cached<Learned>(context, key, [&] {
    Learned made{.scale = scale};
    made.preparation = learn_preparation(RowsInMemory(problem), problem.columns, made.scale, method,
                                         context, made.remarks);
    const Features features = made.preparation.apply(problem.features, context);
    if (&FeatureStorage::of(features) != &FeatureStorage::of(problem.features)) {
      made.features = features;
    }
    return made;
  });
  scale = entry->scale;
  adopt(summary, entry->remarks);
  return {entry->preparation, entry->features.value_or(problem.features)};
}

}  // namespace semisup
