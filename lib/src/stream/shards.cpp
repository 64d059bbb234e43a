#include <algorithm>
#include <semisup/shards.hpp>

#include "core/progress.hpp"
#include "data/familiarity.hpp"
#include "data/scaling.hpp"
#include "io/readers.hpp"
#include "learners/generative/gaussian_fit.hpp"
#include "model/problem_checks.hpp"
#include "model/transformed_model.hpp"
#include "stream/shard_rows.hpp"

namespace semisup {
namespace {

constexpr const char* streaming_note = "the rows are streamed from their files, a block at a time";

bool needs_only_sums(const PipelineOptions& options, std::size_t dimensions) {
  const Learner* method = options.method.get();
  return (dynamic_cast<const GaussianEm*>(method) || dynamic_cast<const Lda*>(method)) &&
         options.represent == "none" && !options.calibrate && dimensions <= widest_dense_gaussian;
}

/// Replaces `method` by its resolved self.
template <class Options>
GaussianFit fit_resolving(LearnerPtr& method, const RowSource& source, const Context& context) {
  Options options = dynamic_cast<const Method<Options>&>(*method).options();
  GaussianFit fit = fit_gaussians(options, source, context);
  method = std::make_shared<Method<Options>>(options);
  return fit;
}

}  // namespace

struct Shards::Contents {
  MappedRows rows;
  Dataset description{};
  /// Unset for new rows.
  std::optional<GivenLabels> labels{};
};

bool Shards::can_read(const std::vector<std::filesystem::path>& files) {
  return !files.empty() && std::ranges::all_of(files, MappedRows::can_map);
}

bool Shards::can_fit(const std::vector<std::filesystem::path>& files, const Pipeline& pipeline) {
  return needs_only_sums(pipeline.options(), 0) && can_read(files) &&
         needs_only_sums(pipeline.options(), MappedRows({files[0]}).dimensions());
}

Shards::Shards(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
               const Context& context) {
  Contents contents{MappedRows(files)};
  check_no_columns_named(files[0].string(), options);
  check_array_has_labels(files[0].string(), options);
  contents.description.schema.dimensions = contents.rows.dimensions();
  contents.labels = read_label_files(options, contents.rows.rows(), context, contents.description);
  contents.description.notes.emplace_back(streaming_note);
  contents_ = std::make_shared<Contents>(std::move(contents));
}

Shards Shards::of_new_rows(const std::vector<std::filesystem::path>& files, const Schema& schema) {
  Contents contents{MappedRows(files)};
  contents.description.schema = schema;
  contents.description.schema.id.reset();
  check_array_suits_model(files[0].string(), contents.rows.dimensions(), contents.description);
  contents.description.notes.emplace_back(streaming_note);
  return Shards(std::make_shared<Contents>(std::move(contents)));
}

std::size_t Shards::rows() const { return contents_->rows.rows(); }

arma::uvec Shards::label_counts() const {
  return contents_->labels ? contents_->labels->counts
                           : arma::uvec(description().schema.classes.size());
}

const Dataset& Shards::description() const { return contents_->description; }

Fit Shards::fit(const Pipeline& pipeline, const Context& context, const Team& team) const {
  const Stopwatch stopwatch;
  const SerialBlas serial_blas;
  const auto& [all, description, labels] = *contents_;
  PipelineOptions options = pipeline.options();
  if (!needs_only_sums(options, all.dimensions())) {
    fail<OptionError>(
        "only em and lda can be fitted from shards, on at most {} features, with no "
        "representation and no calibration",
        widest_dense_gaussian);
  }
  require_two_classes(label_counts());

  const ShardRows raw(all, *labels, nullptr, team, context);
  const ColumnStatistics& statistics = raw.statistics(context);
  const bool chosen = options.scale == Scale::automatic;
  if (chosen)
    options.scale = units_differ(statistics, raw.sample()) ? Scale::standard : Scale::none;
  const bool standard = options.scale == Scale::standard;
  const TransformPtr scaling =
      standard ? standardization(statistics, true) : imputation(statistics);
  const ShardRows source =
      standard || raw.has_missing() ? ShardRows(all, *labels, scaling, team, context) : raw;

  const bool supervised = dynamic_cast<const Lda*>(options.method.get()) != nullptr;
  auto [model, summary] =
      (supervised ? fit_resolving<LdaOptions> : fit_resolving<GaussianEmOptions>)(options.method,
                                                                                  source, context);
  if (chosen && standard) summary.notes.emplace_back(units_differ_note);
  if (raw.has_missing())
    summary.notes.emplace_back("found missing values; a column's mean stands in");
  remark_on_labels(labels->counts, all.rows(), summary);
  summary.method = Pipeline(options).spec();
  const Familiarity familiarity =
      Familiarity::fit(source.sample(), source.statistics(context).spread());
  summary.fit_seconds = stopwatch.seconds();
  return {.model = std::make_shared<TransformedModel>(scaling, model, familiarity),
          .summary = summary};
}

void Shards::predict(const Model& model, const std::function<void(const Predictions&)>& take,
                     double min_confidence, const Context& context) const {
  const auto& [all, description, labels] = *contents_;
  constexpr std::size_t values_at_once = 2'000'000;
  const Blocks blocks{all.rows(), values_at_once / (all.dimensions() + model.classes()) + 1};
  const Context silent = quiet(context);
  for (std::size_t i = 0; i < blocks.count(); ++i) {
    report_progress(context, {"predicting", blocks[i].begin, all.rows()});
    const Features features = all.features(blocks[i]);
    if (!labels) {
      take(semisup::predict(model, features, min_confidence, silent));
      continue;
    }
    const Fit part{.probabilities = model.predict(features, silent)};
    take(decide(part, labels->of(blocks[i]), min_confidence));
  }
}

}  // namespace semisup
