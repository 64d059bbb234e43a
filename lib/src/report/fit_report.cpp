#include <algorithm>
#include <semisup/predictions.hpp>
#include <semisup/report.hpp>

#include "advice/decisions.hpp"
#include "bytes/output_file.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "report/advice_view.hpp"
#include "report/assessment_view.hpp"
#include "report/mixture_view.hpp"
#include "report/shown_fit.hpp"
#include "report/table.hpp"
#include "report/votes_view.hpp"
#include "report/words.hpp"
#include "validation/metrics.hpp"

namespace semisup::report {
namespace {

constexpr std::size_t usual_advice = 10;
constexpr std::size_t max_advice = 100;

/// One line of the first screen, of those `sentences` that are not empty.
Html briefing_line(std::string_view topic, const std::vector<std::string>& sentences) {
  Html text;
  for (const std::string& sentence : sentences) {
    if (!sentence.empty()) text += Html(" {}", sentence);
  }
  return text.markup().empty() ? text : Html("<li><b>{}:</b>{}</li>\n", topic, text);
}

/// The most pressing first.
std::vector<std::string> next_steps(const ShownFit& shown, const AccuracyFindings& found,
                                    const FitReportOptions& options) {
  const Fit& fit = shown.fit;
  std::vector<std::string> steps;
  if (!fit.typical_unfamiliar.empty()) {
    steps.push_back(fmt::format("Label row {} first, which is typical of the unfamiliar rows.",
                                shown.data.row_number(fit.typical_unfamiliar[0])));
  }
  if (needs_audit(fit)) {
    steps.push_back(Remark(fmt::format("Have a random sample checked, with {}.", audit_options()))
                        .text(options.spelling));
  }
  if (options.learning_curve) steps.push_back(learning_finding(*options.learning_curve));
  if (!shown.suggestions.empty())
    steps.emplace_back("The rows most worth labeling are listed below.");
  steps.push_back(found.audit);
  if (shown.suspects && !shown.suspects->empty()) {
    steps.push_back(
        fmt::format("{} worth a second look.",
                    count_of(shown.suspects->size(), "given label is", "given labels are")));
  }
  return steps;
}

/// The first screen: what someone needs in order to decide whether to use the answers.
Html briefing(const ShownFit& shown, const FitReportOptions& options) {
  const std::optional<Assessment>& assessment = shown.fit.summary.assessment;
  const Predictions decided = decide_rows(shown.data, shown.fit);
  const std::size_t others = shown.labels().unlabeled_rows().n_elem;
  const std::size_t inferred = others - std::ranges::count(decided.predicted, unlabeled);
  const std::string answered = inferred == others
                                   ? fmt::format("{} got a class.", count_of(others, "row"))
                                   : fmt::format("{} of {} got a class.", whole(inferred),
                                                 count_of(others, "unlabeled row"));
  AccuracyFindings found{"This fit was not assessed, so there is no estimate of its accuracy."};
  if (assessment) found = accuracy_findings(*assessment, shown.data.schema);

  Html lines = briefing_line("How right", {found.accuracy, found.doubt, found.accepted});
  if (shown.fit.evidence) {
    lines += briefing_line(
        "Weak spot", {found.weakest.empty() ? "No class stands out as weak." : found.weakest});
  }
  if (const std::size_t count = std::ranges::count(decided.status, Status::unfamiliar)) {
    lines +=
        briefing_line("Unfamiliar", {count_of(count, "row is", "rows are") +
                                     " unlike all labeled ones, and may be of another class."});
  }
  if (assessment)
    lines += briefing_line("Sources", {sources_finding(*assessment, shown.data.schema)});
  lines += briefing_line("Evidence", {found.basis, importance_finding(options.importance)});
  lines += briefing_line("What to do next", next_steps(shown, found, options));
  for (const auto* warnings : {&shown.data.warnings, &shown.fit.summary.warnings}) {
    for (const Remark& warning : *warnings) {
      if (warning.topic() == Topic::unfamiliar) continue;  // said above
      lines += briefing_line("Warning", {warning.text(options.spelling)});
    }
  }
  return Html(R"(<div class="findings{}"><p>{} {}</p><ul>{}</ul></div>)",
              shown.fit.evidence ? "" : " cannot-tell", answered,
              plain_accuracy(assessment.value_or(Assessment{})), lines);
}

/// A table whose lines start with a row's number. An id would give away who has which class.
class RowTable {
 public:
  RowTable(const Dataset& data, Table table) : data_(data), table_(std::move(table)) {
    table_.header.insert(table_.header.begin(), {"", "Row"});
    table_.alignment.insert(0, "rr");
  }

  void add(std::size_t row, const std::vector<Table::Entry>& entries) {
    auto& line = table_.rows.emplace_back();
    line = {{std::to_string(table_.rows.size()), true}, std::to_string(data_.row_number(row))};
    line.insert(line.end(), entries.begin(), entries.end());
  }

  Html html() const { return table_.rows.empty() ? Html() : table_html(table_); }

 private:
  const Dataset& data_;
  Table table_;
};

Html suggestions_html(const ShownFit& shown) {
  RowTable table(
      shown.data,
      {.title = "Rows to label next",
       .caption = "Each stands for many uncertain rows far from any label. Rows count from 0.",
       .header = {"Predicted", "Confidence, %", "Rows it stands for"}});
  for (const auto& [row, uncertainty, covers] : shown.suggestions) {
    table.add(row,
              {shown.class_name(shown.answered(row)), percent(1 - uncertainty), whole(covers)});
  }
  return table.html();
}

Html suspects_html(const ShownFit& shown) {
  if (!shown.suspects) return {};
  if (shown.suspects->empty()) {
    return Html(
        "<p>No given label was clearly contradicted when it was hidden from the fit.</p>\n");
  }
  RowTable table(shown.data,
                 {.title = "Doubtful labels",
                  .caption = "With its label hidden, the fit gives each of these rows another "
                             "class. The label may be wrong, or the row only unusual.",
                  .alignment = "lrlr",
                  .header = {"Given", "Its probability, %", "Likely", "Its probability, %"}});
  for (const Suspect& suspect : *shown.suspects) {
    table.add(suspect.row, {shown.class_name(suspect.given), percent(suspect.given_probability),
                            shown.class_name(suspect.likely), percent(suspect.likely_probability)});
  }
  return table.html();
}

Html fit_body(const ShownFit& shown, const FitReportOptions& options, const Context& context) {
  const Summary& summary = shown.fit.summary;
  const Assessment assessment = summary.assessment.value_or(Assessment{});
  const Labels& labels = shown.labels();
  Html body(R"(<p class="aside">{}{}, {} of them labeled, in {} classes.</p>{})",
            shown.data.row_numbers.empty() ? "" : "A sample of ", count_of(labels.rows(), "row"),
            whole(labels.labeled_rows().n_elem), labels.classes(), briefing(shown, options));
  if (summary.assessment) body += assessment_html(shown.data, shown.fit);
  body += figure_html(map_figure(shown, context));
  body += figure_html(answers_figure(shown));
  body += importance_html(options.importance, shown.data.schema);
  if (options.learning_curve) body += learning_html(*options.learning_curve);
  body += suggestions_html(shown);
  body += suspects_html(shown);
  body += mixture_html(shown.data, shown.fit, context);
  body += Html("<h2>How it was fitted</h2>\n");
  if (assessment.gain || !assessment.candidates.empty()) {
    body += Html(R"(<div class="findings {}"><p>{}</p></div>)", to_string(assessment.verdict),
                 verdict_finding(assessment));
  }
  body += Html("{}{}{}<p class=\"aside\"><code>{}</code></p>\n", candidates_html(assessment),
               bullets(texts_of(shown.data.notes, options.spelling)),
               bullets(texts_of(summary.notes, options.spelling)), summary.method);
  return body;
}

template <class Advice>
void trim_advice(std::vector<Advice>& advice, std::size_t most, std::size_t rows) {
  if (advice.size() > most) advice.resize(most);
  for (const Advice& item : advice) {
    if (item.row >= rows) fail("the advice names row {}, but there are {}", item.row, rows);
  }
}

}  // namespace
}  // namespace semisup::report

namespace semisup {

void write_fit_report(const std::filesystem::path& file, const Dataset& data, const Fit& fit,
                      const FitReportOptions& options, const Context& context) {
  write_file(file, fit_report_html(data, fit, options, context), Output::report);
}

std::string fit_report_html(const Dataset& data, const Fit& fit, const FitReportOptions& options,
                            const Context& context) {
  const SerialBlas serial_blas;
  const Problem& problem = data.problem;
  const Labels& labels = problem.labels;
  if (labels.rows() < 2 ||
      arma::size(fit.probabilities) != arma::size(labels.classes(), labels.rows())) {
    fail("the fit is not of this data");
  }
  report::ShownFit shown{
      .data = data,
      .fit = fit,
      .suggestions = options.suggestions ? *options.suggestions
                                         : suggest(problem, fit, report::usual_advice, context),
      .suspects = options.suspects,
      .answered = answers(fit.probabilities, arma::join_cols(fit.unreached, data.blank))};
  if (!options.suspects && options.learner)
    shown.suspects = suspects(problem, fit, *options.learner, context);
  for (const std::size_t row : labels.labeled_rows()) shown.answered[row] = *labels[row];
  report::trim_advice(shown.suggestions, report::max_advice, labels.rows());
  if (shown.suspects) report::trim_advice(*shown.suspects, report::max_advice, labels.rows());
  return report::page(options.title.empty() ? "Labels" : "Labels for " + options.title,
                      report::fit_body(shown, options, context));
}

}  // namespace semisup
