#include <algorithm>
#include <semisup/shards.hpp>

#include "core/progress.hpp"
#include "reading/readers.hpp"
#include "files/sheet.hpp"
#include "learners/generative/streamed.hpp"
#include "model/inner_fit.hpp"
#include "model/prepared_model.hpp"
#include "model/problem_checks.hpp"
#include "stream/shard_rows.hpp"

namespace semisup {
namespace {

constexpr const char* streaming_note = "the rows are streamed from their files, a block at a time";

bool needs_only_sums(const PipelineOptions& options, std::size_t dimensions) {
  return fits_from_sums(*options.method) && options.represent == "none" && !options.calibrate &&
         !options.assess && options.precision == 0 && dimensions <= widest_dense_gaussian;
}

/// Rows in files, as a pipeline prepares them. It refers to its arguments.
class StreamedTrainingRows final : public TrainingRows {
 public:
  StreamedTrainingRows(const ArrayRows& all, const GivenLabels& labels, const Team& team,
                       const Context& context)
      : all_(all), labels_(labels), raw_(all, labels, nullptr, team, context) {}

  const ShardRows& raw() const { return raw_; }

  std::size_t count() const override { return all_.rows(); }
  Features select(const arma::uvec& rows) const override { return all_.select(rows); }
  Features range(Block rows) const override { return all_.features(rows); }
  const Team& team() const override { return raw_.team(); }
  ColumnStatistics statistics(const TransformPtr& transform,
                              const Context& context) const override {
    if (!transform) return raw_.statistics(context);
    const auto apply = [&](const Features& rows) { return transform->apply(rows, {.threads = 1}); };
    return ShardRows(all_, labels_, apply, team(), context).statistics(context);
  }

 private:
  const ArrayRows& all_;
  const GivenLabels& labels_;
  ShardRows raw_;
};

}  // namespace

struct Shards::Contents {
  ArrayRows rows;
  /// Those that this member predicts, and has the labels of.
  Block share{};
  Dataset description{};
  /// Unset for new rows.
  std::optional<GivenLabels> labels{};
};

bool Shards::can_read(const std::vector<std::filesystem::path>& files) {
  return !files.empty() && std::ranges::all_of(files, ArrayRows::can_read);
}

bool Shards::can_fit(const std::vector<std::filesystem::path>& files, const Pipeline& pipeline) {
  return needs_only_sums(pipeline.options(), 0) && can_read(files) &&
         needs_only_sums(pipeline.options(), ArrayRows({files[0]}).dimensions());
}

bool Shards::can_follow(const ReadOptions& options) {
  return may_be_array(options.format) && !options.graph && !options.keep_cells && !options.id &&
         options.missing.empty() && std::ranges::none_of(options.label_files, is_sheet);
}

Shards::Shards(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
               const Context& context)
    : Shards(files, options, context, Team{}) {}

Shards::Shards(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
               const Context& context, const Team& team) {
  Contents contents{ArrayRows(files)};
  contents.share = share_of(contents.rows.rows(), team);
  check_no_columns_named(files[0].string(), options);
  check_array_has_labels(files[0].string(), options);
  contents.description.schema.dimensions = contents.rows.dimensions();
  contents.labels = read_label_files(options, contents.rows.rows(), context, contents.description,
                                     {}, {.team = &team});
  contents.description.notes.emplace_back(streaming_note);
  contents_ = std::make_shared<Contents>(std::move(contents));
}

Shards Shards::of_new_rows(const std::vector<std::filesystem::path>& files, const Schema& schema,
                           const Team& team) {
  Contents contents{ArrayRows(files)};
  contents.share = share_of(contents.rows.rows(), team);
  contents.description.schema = schema;
  contents.description.schema.id.reset();
  check_array_suits_model(files[0].string(), contents.rows.dimensions(), contents.description);
  contents.description.notes.emplace_back(streaming_note);
  return Shards(std::make_shared<Contents>(std::move(contents)));
}

std::size_t Shards::rows() const { return contents_->rows.rows(); }

std::size_t Shards::first_row() const { return contents_->share.begin; }

arma::uvec Shards::label_counts() const {
  return contents_->labels ? contents_->labels->counts
                           : arma::uvec(description().schema.classes.size());
}

const Dataset& Shards::description() const { return contents_->description; }

Fit Shards::fit(const Pipeline& pipeline, const Context& context, const Team& team) const {
  const Stopwatch stopwatch;
  const SerialBlas serial_blas;
  const auto& [files, share, description, labels] = *contents_;
  PipelineOptions options = pipeline.options();
  if (!needs_only_sums(options, files.dimensions())) {
    fail<OptionError>(
        "only em and lda can be fitted from shards, on at most {} features, with no "
        "representation and no calibration",
        widest_dense_gaussian);
  }
  require_two_classes(label_counts());
  const Block own = share_of(files.rows(), team);
  if (own.begin < share.begin || own.end > share.end) {
    fail<OptionError>("these shards were opened for a member of another team");
  }

  Fit fit;
  const ArrayRows all = files.for_passes_over(own);
  const StreamedTrainingRows rows(all, *labels, team, context);
  const Preparation preparation =
      learn_preparation(rows, {}, options.scale, options.method->traits(), context, fit.summary);
  const bool changes = options.scale == Scale::standard || preparation.clipping;
  const auto prepared = [&](const Features& raw) { return preparation.apply(raw, {.threads = 1}); };
  const ShardRows source = changes ? ShardRows(all, *labels, prepared, team, context) : rows.raw();

  const auto [model, summary] = fit_streamed(options.method, source, context);
  adopt(fit, {.summary = summary});
  fit.model = std::make_shared<PreparedModel>(
      PreparedModel::Steps{.preparation = preparation, .inner = model});
  remark_on_labels(labels->counts, all.rows(), fit.summary);
  fit.summary.method = Pipeline(options).spec();
  fit.summary.fit_seconds = stopwatch.seconds();
  return fit;
}

void Shards::predict(const Model& model, const std::function<void(const Predictions&)>& take,
                     double min_confidence, const Context& context) const {
  const auto& [all, share, description, labels] = *contents_;
  constexpr std::size_t values_at_once = 2'000'000;
  const Blocks blocks{share.size(), values_at_once / (all.dimensions() + model.classes()) + 1};
  const Context silent = quiet(context);
  for (std::size_t i = 0; i < blocks.count(); ++i) {
    report_progress(context, {"predicting", blocks[i].begin, share.size()});
    const Block block{share.begin + blocks[i].begin, share.begin + blocks[i].end};
    const Features features = all.features(block);
    if (!labels) {
      take(semisup::predict(model, features, min_confidence, silent));
      continue;
    }
    const Fit part{.probabilities = model.predict(features, silent)};
    take(decide(part, labels->of(block), min_confidence));
  }
}

}  // namespace semisup
