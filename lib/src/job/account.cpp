#include <semisup/report.hpp>

#include "core/remark.hpp"
#include "core/text.hpp"
#include "files/sheet.hpp"
#include "job/job.hpp"
#include "report/advice_view.hpp"
#include "report/assessment_view.hpp"
#include "report/describe.hpp"
#include "report/mixture_tables.hpp"
#include "table/cell_text.hpp"

// A job in plain words, for a terminal.

namespace semisup {
namespace {

std::string fit_account(const Job& job, bool verbose) {
  const Summary& summary = job.fit.summary;
  std::string text;
  if (job.saved.model) {
    const std::string steps = summary.iterations == 0
                                  ? ""
                                  : fmt::format(": {} after {}", summary.stop_reason,
                                                count_of(summary.iterations, "iteration"));
    text = fmt::format("Fitted {} in {:.2f} s{}.\n", job.learner->method_name(),
                       summary.graph_seconds + summary.fit_seconds, steps);
  }
  for (const Remark& note : summary.notes) {
    // These say which rows the answers and the figures rest on.
    const bool matters = note.topic() == Topic::labels || note.topic() == Topic::sampling ||
                         note.topic() == Topic::estimates;
    if (verbose || matters) text += "  " + note.text(job.host.spelling) + '\n';
  }
  if (const auto gaussians = gaussians_of(job.saved)) {
    const std::string finding = report::unlabeled_finding(*gaussians, job.saved.schema);
    if (verbose) return text + report::mixture_text(*gaussians, job.saved.schema, false) + '\n';
    if (!finding.empty()) text += "  " + finding + '\n';
  }
  return text;
}

std::string tally_account(const Tally& tally, const Job& job) {
  std::string text;
  if (arma::any(tally.counts)) {
    text = fmt::format("Labeled {}: {}.\n", count_of(arma::accu(tally.counts), "row"),
                       class_counts(job.saved.schema.classes, tally.counts));
  }
  if (tally.unsure > 0) {
    text += fmt::format("Left {} without a class, as not sure enough.\n",
                        count_of(tally.unsure, "row"));
  }
  if (tally.blank > 0) {
    text += fmt::format("Left {} without a class, as there is nothing to go by.\n",
                        count_of(tally.blank, "row"));
  }
  if (tally.unfamiliar > 0 && job.learner) {
    text += fmt::format("{} unlike all labeled rows, and marked unfamiliar.\n",
                        count_of(tally.unfamiliar, "row is", "rows are"));
  }
  if (tally.hidden == 0) return text;
  text += fmt::format("Right on {} of the {} {}: {:.2f}%.", tally.right, tally.hidden,
                      job.learner ? "hidden labels" : "labels in the data",
                      100.0 * tally.right / tally.hidden);
  if (tally.answered > 0 && tally.answered < tally.hidden) {
    text += fmt::format(" Of the {} that got a class: {:.2f}%.", tally.answered,
                        100.0 * tally.right / tally.answered);
  }
  return text + '\n';
}

Remark next_step(const Job& job) {
  const SummaryExtras& extras = job.findings.extras;
  if (const std::string sheet = job.outputs.sheet; !sheet.empty()) {
    return fmt::format("Wrote {} to {}. Fill in its column label, then add {}.\n",
                       count_of(extras.suggestions.size() + extras.audit.n_elem, "row"), sheet,
                       option("label_files", sheet));
  }
  if (job.outputs.suggest > 0 || job.input.rows == arma::accu(job.input.label_counts) ||
      job.hidden.rows() > 0)
    return "";
  if (report::needs_audit(job.fit))
    return fmt::format("Next: {} draws rows to check.\n", report::audit_options());
  return fmt::format(
      "Next: {} {} picks the rows most worth labeling{}.\n", option("suggest", "20"),
      option("sheet", "next.csv"),
      job.fit.summary.assessment
          ? ""
          : fmt::format(", and {} estimates how right the answers are", option("assess")));
}

std::string row_in_words(const Dataset& data, std::size_t row) {
  return fmt::format("row {}{}", data.row_number(row),
                     data.ids.empty() ? "" : " (" + excerpt(data.ids[row]) + ")");
}

}  // namespace

std::string describe(const Input& input, const Spelling& spelling) {
  const Dataset& data = input.data;
  const std::optional<Graph>& graph = data.problem.graph;
  const Votes& votes = data.problem.votes;
  // New rows that are streamed have not been counted yet.
  const bool counted = input.road == Road::memory || !data.row_numbers.empty();
  std::string text = fmt::format(
      "{} {}{} {}{}.\n", counted ? "Read" : "Reading about", count_of(input.rows, "row"),
      graph ? "," : " and", count_of(data.schema.dimensions, "feature"),
      graph ? " and " + count_of(graph->weights().n_nonzero / 2, "edge") : "");
  if (!votes.empty()) {
    text += fmt::format("  took {} as {} of votes\n", excerpts(votes.names()),
                        count_of(votes.sources(), "source"));
  }
  if (arma::any(input.label_counts)) {
    text += fmt::format("  {} labeled: {}\n",
                        count_of(arma::accu(input.label_counts), "row is", "rows are"),
                        class_counts(data.schema.classes, input.label_counts));
  }
  for (const Remark& note : data.notes) text += "  " + note.text(spelling) + '\n';
  return without_last_break(text);
}

std::string Answers::describe(bool verbose) const {
  const Job& job = *job_;
  const Dataset& data = job.input.data;
  const SummaryExtras& extras = job.findings.extras;
  std::string text = job.learner ? fit_account(job, verbose) : "";
  if (tally()) text += tally_account(*tally(), job);
  if (!job.learner) return without_last_break(text);
  if (const std::optional<Assessment>& assessment = job.fit.summary.assessment) {
    text += verbose ? semisup::describe(data, job.fit) + "\n\n"
                    : report::assessment_text(*assessment, data.schema);
  }
  if (extras.learning_curve) text += report::learning_finding(*extras.learning_curve) + '\n';
  if (!extras.importance.empty()) text += report::importance_finding(extras.importance) + '\n';
  return without_last_break(text + next_step(job).text(job.host.spelling));
}

std::string Labeling::describe_advice() const {
  const Dataset& data = input().data;
  const SummaryExtras& extras = job_->findings.extras;
  std::string text;
  if (job_->outputs.suggest > 0 && job_->outputs.sheet.empty()) {
    text = extras.suggestions.empty() ? "No row is left to label.\n"
                                      : "Rows most worth labeling next:\n";
    for (const Suggestion& suggestion : extras.suggestions) {
      text += fmt::format("  {}: {}\n", row_in_words(data, suggestion.row),
                          why_suggested(suggestion, fit()));
    }
  }
  if (job_->outputs.suspects && fitted()) {
    text += extras.suspects.empty() ? "No given label looks wrong.\n"
                                    : "Given labels that look wrong, the most doubtful first:\n";
    const std::vector<std::string>& classes = data.schema.classes;
    for (const Suspect& suspect : extras.suspects) {
      text += fmt::format("  {} is labeled {} ({:.0f}% likely), but looks like {} ({:.0f}%)\n",
                          row_in_words(data, suspect.row), excerpt(classes[suspect.given]),
                          100 * suspect.given_probability, excerpt(classes[suspect.likely]),
                          100 * suspect.likely_probability);
    }
  }
  return without_last_break(text);
}

}  // namespace semisup
