#include <semisup/known_classes.hpp>

#include "advice/decisions.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "data/drawn_rows.hpp"
#include "data/targets.hpp"
#include "files/outputs.hpp"
#include "formats/parquet.hpp"
#include "job/finish.hpp"
#include "job/job.hpp"
#include "model/inner_fit.hpp"
#include "stream/streamed_fit.hpp"

// A job is checked, planned, read, fitted or predicted, and delivered.

namespace semisup {
namespace {

using Files = std::vector<std::filesystem::path>;

/// A checked job, whose reader keeps what the outputs need.
template <class Options>
Job start_job(const Files& files, const Options& options, const Context& context) {
  const Outputs& outputs = options.outputs;
  Job job{files, options.reading, options.min_confidence, outputs, options.host, context.seed};
  job.host.after_reading = nullptr;  // it need not outlive the call
  job.reading.keep_cells |= outputs.append || !outputs.sheet.empty();
  job.reading.labels_optional |= outputs.suggest > 0 || outputs.audit > 0;
  check_min_confidence(job.min_confidence);
  if constexpr (std::is_same_v<Options, LabelOptions>) {
    if (options.labels_per_class == 0) {
      fail<OptionError>("{} must be at least 1", option("labels_per_class"));
    }
    // A page and a sheet both say what more labels would gain.
    const bool assess = options.assess || !outputs.report.empty() || !outputs.sheet.empty();
    job.learner =
        std::make_shared<Pipeline>(PipelineOptions{options.method, options.scale, options.represent,
                                                   options.calibrate, assess, options.precision});
  }
  check_outputs(job, outputs);
  return job;
}

/// The labeled rows and as many others as the road takes.
Input read_sample(Job& job, const Plan& plan) {
  Dataset labeled;
  job.labels = plan.stored->read_labels(plan.rows_at_once(0), labeled);
  const std::size_t rows = job.labels.rows;
  const std::size_t classes = job.labels.counts.n_elem;
  const std::size_t given = arma::accu(job.labels.counts);
  Quota quota = judging_quota;
  if (plan.road == Road::sample) {
    // Half, since a block of other rows and its answers need room too.
    const double room = plan.capacity(classes) / 2;
    if (given > 2 * room) {
      fail(
          "the {} take {} once encoded, and a fit needs several times that, but there is room for "
          "{}; "
          "give it fewer labels, or more memory",
          count_of(given, "labeled row"), size_in_words(given * plan.row_bytes),
          size_in_words(plan.memory));
    }
    quota = {given, static_cast<std::size_t>(std::max(room - given, room / 10))};
  }
  auto next = job.labels.entries.begin();
  const auto label_of = [&](std::size_t row) {
    return next != job.labels.entries.end() && next->row == row ? Label(next++->label) : unlabeled;
  };
  DrawnRows drawn = draw_rows(rows, classes, label_of, quota, job.seed, team_of(job.host));

  Dataset data = plan.stored->read_sample(drawn.rows);
  data.schema.classes = std::move(labeled.schema.classes);
  data.notes.insert(data.notes.begin(), labeled.notes.begin(), labeled.notes.end());
  data.warnings.insert(data.warnings.begin(), labeled.warnings.begin(), labeled.warnings.end());
  for (arma::uvec Problem::* marks : {&Problem::audited, &Problem::suggested}) {
    if (const arma::uvec& all = labeled.problem.*marks; !all.empty())
      data.problem.*marks = all(drawn.rows);
  }
  if (plan.road == Road::sample) {
    data.notes.push_back(remark(
        Topic::sampling,
        "the rows take {} once encoded, and a fit of all would not fit in memory; so it takes the "
        "labeled ones and {} drawn at random, and the others are streamed through the model",
        size_in_words(rows * plan.row_bytes), drawn.rows.n_elem - given));
  }
  data.problem.labels = std::move(drawn.labels);
  data.row_numbers = std::move(drawn.rows);
  return {std::move(data), rows, job.labels.counts, plan.road};
}

/// Makes the remarks on a sample name the files' rows.
void renumber_remarks(Summary& summary, std::size_t first_warning, const Dataset& data) {
  for (Remark& warning : std::span(summary.warnings).subspan(first_warning)) {
    warning = warning.renumbered([&](std::size_t row) { return data.row_number(row); });
  }
}

bool uses_model(const Job& job) {
  const Outputs& outputs = job.outputs;
  return job.input.road != Road::memory || !outputs.model.empty() || outputs.explain ||
         !outputs.report.empty() || job.learner->options().precision > 0;
}

void fit_rows(Job& job, const Plan& plan, Context context) {
  context.answers_only &= !uses_model(job);
  Input& input = job.input;
  input.data.problem = ready_for(*job.learner, std::move(input.data.problem), context);
  const Problem& problem = input.data.problem;
  const bool streamed = input.road == Road::stream;
  job.fit = streamed ? fit_in_files(job.learner->options(), *plan.stored->arrays(), job.labels,
                                    problem, team_of(job.host), context)
                     : fit_inner(*job.learner, problem, context);
  const std::size_t first_on_sample = streamed ? job.fit.summary.warnings.size() : 0;
  finish_fit(job.fit, *job.learner, problem, input.rows - arma::accu(input.label_counts), context);
  renumber_remarks(job.fit.summary, first_on_sample, input.data);
  arma::uvec counts = input.label_counts;
  counts.resize(problem.labels.classes());  // the rest may have none
  job.saved = {job.fit.model,
               input.data.schema,
               job.fit.summary.method,
               examples_of(input.data),
               input.rows,
               counts,
               job.fit.summary.assessment};
}

/// Sizes the blocks, now that the classes are known, and tells the host what was read.
void after_reading(Job& job, const Plan& plan, const Host& host) {
  Input& input = job.input;
  job.rows_at_once = plan.rows_at_once(input.data.schema.classes.size());
  if (input.road == Road::stream) {
    input.data.notes.emplace_back(Topic::sampling,
                                  "the rows are streamed from their files, a block at a time");
  } else {
    check_rows_fit(job.outputs.predictions, input.rows);
  }
  if (host.after_reading) host.after_reading(input);
}

/// Labels may already name the rest. Their class then moves, in all that the job has read.
void add_rest(Job& job, const std::string& name) {
  const std::vector<std::string> before = job.input.data.schema.classes;
  add_rest_class(job.input.data, name);
  const std::vector<std::string>& after = job.input.data.schema.classes;
  if (after.size() > before.size()) return;
  arma::uvec places(before.size());
  for (std::size_t k = 0; k < before.size(); ++k)
    places[k] = std::ranges::find(after, before[k]) - after.begin();
  job.input.label_counts(places) = arma::uvec(job.input.label_counts);
  for (auto& entry : job.labels.entries) entry.label = places[entry.label];
  std::vector<Label> hidden(job.hidden.rows());
  for (const std::size_t row : job.hidden.labeled_rows()) hidden[row] = places[*job.hidden[row]];
  job.hidden = {std::move(hidden), after.size()};
}

Labeling label_input(Job job, const Plan& plan, const LabelOptions& options,
                     const Context& context) {
  Dataset& data = job.input.data;
  if (options.labels_per_class) {
    job.hidden = data.problem.labels;
    data.problem.labels = keep_per_class(job.hidden, *options.labels_per_class, job.seed);
    job.input.label_counts = data.problem.labels.counts();
  }
  after_reading(job, plan, options.host);
  // The rest is a class, with labels or without.
  const bool bare_rest = options.rest ? std::ranges::count(data.schema.classes, *options.rest) == 0
                                      : data.problem.rest && job.input.label_counts.back() == 0;
  if (job.reading.labels_optional && data.problem.votes.empty() &&
      arma::accu(job.input.label_counts > 0) < (bare_rest ? 1 : 2)) {
    job.fit.summary = {
        .stop_reason = why_unfitted(job),
        .notes = {{Topic::labels, why_unfitted(job) + ", so nothing is fitted yet"}}};
  } else {
    if (options.rest) add_rest(job, *options.rest);
    if (!options.shares.empty()) set_shares(data, options.shares);
    fit_rows(job, plan, context);
  }
  job.findings = deliver(job, job.outputs, context);
  return Labeling(std::make_shared<Job>(std::move(job)));
}

Answers predict_input(Job job, const Plan& plan, const SavedModel& saved, const Host& host,
                      const Context& context) {
  Dataset& data = job.input.data;
  job.saved = saved;
  job.hidden = take_labels(data, saved.schema);
  job.input.label_counts.reset();
  after_reading(job, plan, host);
  if (plan.road == Road::memory) job.fit = new_answers(saved, data.problem, context);
  job.findings = deliver(job, job.outputs, context);
  return Answers(std::make_shared<Job>(std::move(job)));
}

/// Does the work, and names the size if the memory runs out after all.
auto naming_size(const Plan& plan, const auto& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    if (plan.stored) {
      fail(
          "out of memory: a row takes {:.0f} bytes once encoded, and even a sample of them needs "
          "more than the limit here, {}",
          plan.row_bytes, size_in_words(memory_limit()));
    }
    fail(
        "out of memory: these rows must all be in memory at once, and the work on them needs more "
        "than the limit here, {}",
        size_in_words(memory_limit()));
  }
}

}  // namespace

Labeling label(const std::filesystem::path& file, const LabelOptions& options,
               const Context& context) {
  return label_files({file}, options, context);
}

Labeling label_files(const Files& files, const LabelOptions& options, const Context& context) {
  const Stopwatch stopwatch;
  Job job = start_job(files, options, context);
  const bool plain = !options.rest && options.shares.empty() && !options.outputs.suspects;
  const Demands demands{
      .whole = options.reading.graph || !options.reading.votes.empty() || options.labels_per_class,
      .fit = plain ? &job.learner->options() : nullptr};
  Plan plan = make_plan(files, job.reading, demands, job.host, context);
  return naming_size(plan, [&] {
    job.input = plan.stored ? read_sample(job, plan)
                            : Input{plan.read_all(files, nullptr, job.reading, context)};
    job.input.seconds = stopwatch.seconds();
    return label_input(std::move(job), plan, options, context);
  });
}

Labeling label(Dataset data, const LabelOptions& options, const Context& context) {
  Job job = start_job({}, options, context);
  std::vector<std::string>& classes = data.schema.classes;
  while (classes.size() < data.problem.labels.classes())
    classes.push_back(std::to_string(classes.size()));
  data.schema.dimensions = data.problem.features.dimensions();
  if (data.schema.sources.empty()) {
    for (const std::string& name : data.problem.votes.names())
      data.schema.sources.push_back({name});
  }
  job.input = {std::move(data)};
  return label_input(std::move(job), {}, options, context);
}

Answers predict(const SavedModel& saved, const std::filesystem::path& file,
                const PredictOptions& options, const Context& context) {
  return predict_files(saved, {file}, options, context);
}

Answers predict_files(const SavedModel& saved, const Files& files, const PredictOptions& options,
                      const Context& context) {
  Job job = start_job(files, options, context);
  for (const std::filesystem::path& file : files)
    std::ranges::copy(columns_beside(saved.schema, file, job.reading),
                      std::back_inserter(job.reading.ignore));
  Plan plan = make_plan(files, job.reading, {.model = &saved.schema}, job.host, context);
  return naming_size(plan, [&] {
    job.input = plan.stored ? Input{.data = {.schema = saved.schema},
                                    .rows = static_cast<std::size_t>(plan.stored->expected_rows()),
                                    .road = plan.road}
                            : Input{plan.read_all(files, &saved.schema, job.reading, context)};
    if (plan.stored && plan.stored->arrays() != nullptr) job.input.data.schema.id.reset();
    return predict_input(std::move(job), plan, saved, options.host, context);
  });
}

Answers predict(const SavedModel& saved, Dataset rows, const PredictOptions& options,
                const Context& context) {
  Job job = start_job({}, options, context);
  const std::size_t count = std::max(rows.problem.features.rows(), rows.problem.votes.rows());
  job.input = {std::move(rows), count};
  return predict_input(std::move(job), {}, saved, options.host, context);
}

}  // namespace semisup
