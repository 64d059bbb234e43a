#include "stream/streamed_fit.hpp"

#include "core/blas.hpp"
#include "core/progress.hpp"
#include "learners/generative/streamed.hpp"
#include "learners/meta/calibrated.hpp"
#include "model/inner_fit.hpp"
#include "model/precedence.hpp"
#include "model/prepared_model.hpp"
#include "model/problem_checks.hpp"
#include "stream/shard_rows.hpp"

namespace semisup {
namespace {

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

bool can_stream(const PipelineOptions& options, std::size_t dimensions) {
  return fits_from_sums(*options.method) && options.represent == "none" && !options.assess &&
         options.precision == 0 && dimensions <= widest_dense_gaussian;
}

Fit fit_in_files(PipelineOptions options, const ArrayRows& files, const GivenLabels& labels,
                 const Problem& sample, const Team& team, const Context& context) {
  const Stopwatch stopwatch;
  const SerialBlas serial_blas;
  require_two_classes(labels.counts);
  Fit fit;
  const ArrayRows all = files.for_passes_over(share_of(files.rows(), team));
  const StreamedTrainingRows rows(all, labels, team, context);
  const LearnerPtr method = options.method;
  const Preparation preparation =
      learn_preparation(rows, {}, options.scale, method->traits(), context, fit.summary);
  const bool changes = options.scale == Scale::standard || preparation.clipping;
  const auto prepared = [&](const Features& raw) { return preparation.apply(raw, {.threads = 1}); };
  const ShardRows source = changes ? ShardRows(all, labels, prepared, team, context) : rows.raw();
  const auto [model, summary, held_out] = fit_streamed(options.method, source, context);

  const Problem ready = sample.with_features(prepared(sample.features));
  adopt(fit, {.probabilities = model->predict(ready.features, context),
              .held_out =
                  held_out.n_cols == sample.labels.labeled_rows().n_elem ? held_out : arma::mat(),
              .model = model,
              .summary = summary});
  if (options.calibrate) calibrate(fit, *method, ready, context);
  fit.model = std::make_shared<PreparedModel>(PreparedModel::Steps{
      .preparation = preparation, .inner = fit.model, .precedence = class_precedence(sample)});
  fit.summary.method = Pipeline(options).spec();
  fit.summary.fit_seconds = stopwatch.seconds();
  return fit;
}

}  // namespace semisup
