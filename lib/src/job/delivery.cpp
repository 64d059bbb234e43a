#include <semisup/report.hpp>
#include <semisup/sheet.hpp>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "files/prediction_writer.hpp"
#include "job/job.hpp"

namespace semisup {
namespace {

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code absent;
  if (std::filesystem::exists(a, absent)) {
    return std::filesystem::is_regular_file(a) && std::filesystem::equivalent(a, b, absent);
  }
  const auto resolved = [&](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), absent);
  };
  return resolved(a) == resolved(b);
}

void check_output_options(const Job& job, const Outputs& outputs) {
  const bool picks = outputs.suggest > 0 || outputs.audit > 0;
  if (picks || outputs.suspects || !outputs.model.empty() || !outputs.summary.empty() ||
      !outputs.report.empty()) {
    job.require_learner();
  }
  if (outputs.audit > 0 && outputs.sheet.empty()) {
    fail<OptionError>("{} needs {}, which marks its rows as random", option("audit"),
                      option("sheet"));
  }
  if (!outputs.sheet.empty() && !picks) {
    fail<OptionError>("{} needs rows; add {} or {}", option("sheet"), option("suggest"),
                      option("audit"));
  }
  if (outputs.top > 0 && outputs.predictions.empty()) {
    fail<OptionError>("{} shapes the predictions, but none are written", option("top"));
  }
  if (outputs.keep_examples && outputs.model.empty()) {
    fail<OptionError>("{} needs {}, the file to keep them in", option("keep_examples"),
                      option("model"));
  }
}

/// Writes the predictions if they are wanted, and counts them where that costs no further pass.
std::optional<Tally> write_answers(const Job& job, const Outputs& outputs, const Context& context) {
  const bool wanted = !outputs.predictions.empty();
  if (!wanted && !outputs.explain && job.input.road != Road::memory) return {};
  std::optional<PredictionWriter> writer;
  const auto open = [&](const Dataset& data) {
    if (outputs.append && data.header.empty()) {
      fail<OptionError>("{} needs a table; this data has no columns to repeat", option("append"));
    }
    writer.emplace(outputs.predictions, data,
                   PredictionWriter::Columns{outputs.append, outputs.explain, outputs.top}, context,
                   team_of(job.host));
  };
  const auto take = [&](const Predictions& answers, const Dataset& block) {
    if (wanted && !writer) open(block);
    if (wanted) writer->write(answers, block);
  };
  Tally tally = answer_blocks(job, take, outputs.append, outputs.explain, context);
  if (wanted && !writer) open(job.input.data);  // a member of a team may have no rows
  if (wanted) writer->commit();
  return tally;
}

void find_advice(const Job& job, const Outputs& outputs, SummaryExtras& extras,
                 const Context& context) {
  const Problem& problem = job.input.data.problem;
  if (outputs.suggest > 0) extras.suggestions = suggest(problem, job.fit, outputs.suggest, context);
  extras.audit = draw_audit(problem, outputs.audit, extras.suggestions, context);
  if (!job.fit.model) return;
  // A page has room for a curve; a sheet needs only its last step.
  const std::size_t halvings = !outputs.report.empty() ? 2 : outputs.sheet.empty() ? 0 : 1;
  if (halvings > 0)
    extras.learning_curve = learning_curve(problem, job.fit, *job.learner, halvings, context);
  if (outputs.suspects) extras.suspects = suspects(problem, job.fit, *job.learner, context);
}

void write_fit(const Job& job, const Outputs& outputs, const SummaryExtras& extras,
               const Context& context) {
  if (!outputs.report.empty()) {
    const bool named = !job.files.empty() && job.files[0] != "-";
    FitReportOptions page{.title = named ? job.files[0].filename().string() : "",
                          .learner = job.learner,
                          .learning_curve = extras.learning_curve,
                          .importance = extras.importance,
                          .spelling = job.host.spelling};
    if (outputs.suggest > 0) page.suggestions = extras.suggestions;
    if (outputs.suspects) page.suspects = extras.suspects;
    write_fit_report(outputs.report, job.input.data, job.fit, page, context);
  }
  if (!outputs.model.empty()) write_model(outputs.model, job.model(outputs.keep_examples));
}

}  // namespace

void check_outputs(const Job& job, const Outputs& outputs) {
  check_output_options(job, outputs);
  if (team_of(job.host).rank() > 0) return;
  const std::vector<std::pair<std::filesystem::path, Output>> files{
      {outputs.predictions, Output::predictions},
      {outputs.model, Output::model},
      {outputs.summary, Output::summary},
      {outputs.report, Output::report},
      {outputs.sheet, Output::sheet}};
  if (std::ranges::count(files, "-", [](const auto& file) { return file.first; }) > 1) {
    fail<OptionError>("only one file can go to standard output; name the others, as with {}",
                      option("predictions"));
  }
  std::vector<std::filesystem::path> used = job.files;
  std::ranges::copy(job.reading.label_files, std::back_inserter(used));
  if (job.reading.graph) used.push_back(*job.reading.graph);
  std::ranges::replace(used, std::filesystem::path("-"), std::filesystem::path("/dev/stdin"));
  for (const auto& output : files) {
    const std::filesystem::path& file = output.first;
    if (file.empty() || file == "-") continue;
    if (std::ranges::any_of(used, [&](const auto& other) { return same_file(file, other); })) {
      fail<OptionError>(
          "writing {} would replace a file that this run reads or writes; choose another name",
          file.string());
    }
    check_output(file, output.second, outputs.force);
    used.push_back(file);
  }
}

Findings deliver(const Job& job, const Outputs& outputs, const Context& context) {
  const Input& input = job.input;
  Findings found{{.read_seconds = input.seconds,
                  .rows = input.rows,
                  .labeled_rows = arma::accu(input.label_counts),
                  .spelling = job.host.spelling}};
  const bool writes = team_of(job.host).rank() == 0;
  found.extras.model = job.fit.model;
  if (job.learner) find_advice(job, outputs, found.extras, context);
  check_outputs(job, outputs);  // a file may have been edited during the work

  OutputGroup group;
  if (job.saved.model) {
    try {
      found.tally = write_answers(job, outputs, context);
    } catch (const ClosedPipe&) {
      // A reader such as `head` has seen enough, which spoils no other file.
      found.cut_short = true;
    }
    if (found.tally) found.extras.importance = found.tally->importance;
    if (writes) write_fit(job, outputs, found.extras, context);
  } else {
    for (const std::filesystem::path& file : {outputs.predictions, outputs.model, outputs.report}) {
      if (file.empty() || file == "-") continue;
      found.warnings.push_back(
          remark(Topic::outputs, "{} is not written, since {}", file.string(), why_unfitted(job)));
    }
  }
  if (writes && !outputs.sheet.empty()) {
    write_sheet(outputs.sheet, input.data, job.fit, found.extras.suggestions, found.extras.audit,
                outputs.force);
  }
  if (writes && !outputs.summary.empty()) {
    write_summary(outputs.summary, job.fit.summary, input.data, found.extras);
  }
  check_stop(context);
  group.commit();
  return found;
}

}  // namespace semisup
