#include <algorithm>
#include <semisup/predictions.hpp>
#include <semisup/report.hpp>

#include "bytes/output_file.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "report/advice_view.hpp"
#include "report/assessment_view.hpp"
#include "report/labeling.hpp"
#include "report/table.hpp"
#include "report/words.hpp"
#include "validation/metrics.hpp"

namespace semisup::report {
namespace {

constexpr std::size_t usual_advice = 10;
constexpr std::size_t max_advice = 100;

/// The first is the headline.
std::vector<std::string> fit_findings(const Labeling& labeling, const FitReportOptions& options) {
  const std::optional<Assessment>& assessment = labeling.fit.summary.assessment;
  const Predictions decided = decide(labeling.fit, labeling.labels());
  const double open = labeling.labels().unlabeled_rows().n_elem;
  const double inferred = open - std::ranges::count(decided.predicted, unlabeled);
  std::vector<std::string> lines{
      inferred == open
          ? fmt::format("{} got a class.", counted(open, "row"))
          : fmt::format("{} of {} got a class.", whole(inferred), counted(open, "unlabeled row"))};
  if (assessment) {
    std::ranges::move(accuracy_findings(*assessment, labeling.data.schema),
                      std::back_inserter(lines));
  } else {
    lines.emplace_back("This fit was not assessed, so there is no estimate of its accuracy.");
  }
  if (options.learning_curve) lines.push_back(learning_finding(*options.learning_curve));
  if (!options.importance.empty()) lines.push_back(importance_finding(options.importance));
  if (const std::size_t count = labeling.fit.unfamiliar.n_elem) {
    lines.push_back(count_of(count, "row is", "rows are") + " unlike all labeled ones.");
  }
  if (labeling.suspects && !labeling.suspects->empty()) {
    lines.push_back(
        fmt::format("{} worth a second look.",
                    count_of(labeling.suspects->size(), "given label is", "given labels are")));
  }
  for (const auto* warnings : {&labeling.data.warnings, &labeling.fit.summary.warnings}) {
    for (const Remark& warning : *warnings) lines.push_back("Warning: " + warning.text());
  }
  return lines;
}

/// A table whose lines start by naming a row of the data.
class RowTable {
 public:
  RowTable(const Dataset& data, Table table) : data_(data), table_(std::move(table)) {
    if (!data.ids.empty())
      table_.header.insert(table_.header.begin(), data.schema.id.value_or("Id"));
    table_.header.insert(table_.header.begin(), {"", "Row"});
    table_.alignment.insert(0, data.ids.empty() ? "rr" : "rrl");
  }

  void add(std::size_t row, const std::vector<Table::Entry>& entries) {
    auto& line = table_.rows.emplace_back();
    line = {{std::to_string(table_.rows.size()), true}, std::to_string(row)};
    if (!data_.ids.empty()) line.emplace_back(data_.ids.at(row));
    line.insert(line.end(), entries.begin(), entries.end());
  }

  Html html() const { return table_.rows.empty() ? Html() : table_html(table_); }

 private:
  const Dataset& data_;
  Table table_;
};

Html suggestions_html(const Labeling& labeling) {
  RowTable table(
      labeling.data,
      {.title = "Rows to label next",
       .caption = "Each stands for many uncertain rows far from any label. Rows count from 0.",
       .header = {"Predicted", "Confidence, %", "Rows it stands for"}});
  for (const auto& [row, uncertainty, covers] : labeling.suggestions) {
    table.add(row, {labeling.class_name(labeling.answered(row)), percent(1 - uncertainty),
                    whole(covers)});
  }
  return table.html();
}

Html suspects_html(const Labeling& labeling) {
  if (!labeling.suspects) return {};
  if (labeling.suspects->empty()) {
    return Html(
        "<p>No given label was clearly contradicted when it was hidden from the fit.</p>\n");
  }
  RowTable table(labeling.data,
                 {.title = "Doubtful labels",
                  .caption = "With its label hidden, the fit gives each of these rows another "
                             "class. The label may be wrong, or the row only unusual.",
                  .alignment = "lrlr",
                  .header = {"Given", "Its probability, %", "Likely", "Its probability, %"}});
  for (const Suspect& suspect : *labeling.suspects) {
    table.add(suspect.row,
              {labeling.class_name(suspect.given), percent(suspect.given_probability),
               labeling.class_name(suspect.likely), percent(suspect.likely_probability)});
  }
  return table.html();
}

Html fit_body(const Labeling& labeling, const FitReportOptions& options, const Context& context) {
  const Summary& summary = labeling.fit.summary;
  const Assessment assessment = summary.assessment.value_or(Assessment{});
  const Labels& labels = labeling.labels();
  const std::vector<std::string> lines = fit_findings(labeling, options);
  Html body(R"(<p class="aside">{}, {} of them labeled, in {} classes.</p>)"
            R"(<div class="findings"><p>{}</p>{}</div>)",
            counted(labels.rows(), "row"), whole(labels.labeled_rows().n_elem), labels.classes(),
            lines.front(), bullets({lines.begin() + 1, lines.end()}));
  if (summary.assessment) body += assessment_html(labeling.data, labeling.fit);
  body += figure_html(map_figure(labeling, context));
  body += figure_html(answers_figure(labeling));
  body += importance_html(options.importance, labeling.data.schema);
  if (options.learning_curve) body += learning_html(*options.learning_curve);
  body += suggestions_html(labeling);
  body += suspects_html(labeling);
  body += Html("<h2>How it was fitted</h2>\n");
  if (assessment.gain || !assessment.candidates.empty()) {
    body += Html(R"(<div class="findings {}"><p>{}</p></div>)", to_string(assessment.verdict),
                 verdict_finding(assessment));
  }
  body += Html("{}{}{}<p class=\"aside\"><code>{}</code></p>\n", candidates_html(assessment),
               bullets(texts_of(labeling.data.notes)), bullets(texts_of(summary.notes)),
               summary.method);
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
  write_file(file, fit_report_html(data, fit, options, context));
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
  report::Labeling labeling{
      .data = data,
      .fit = fit,
      .suggestions = options.suggestions ? *options.suggestions
                                         : suggest(problem, fit, report::usual_advice, context),
      .suspects = options.suspects,
      .answered = answers(fit.probabilities, fit.unreached)};
  if (!options.suspects && options.learner)
    labeling.suspects = suspects(problem, fit, *options.learner, context);
  for (const std::size_t row : labels.labeled_rows()) labeling.answered[row] = *labels[row];
  report::trim_advice(labeling.suggestions, report::max_advice, labels.rows());
  if (labeling.suspects) report::trim_advice(*labeling.suspects, report::max_advice, labels.rows());
  return report::page(options.title.empty() ? "Labels" : "Labels for " + options.title,
                      report::fit_body(labeling, options, context));
}

}  // namespace semisup
