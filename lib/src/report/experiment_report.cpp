#include <semisup/experiment.hpp>
#include <semisup/version.hpp>

#include "bytes/input_file.hpp"
#include "bytes/output_file.hpp"
#include "experiment/files.hpp"
#include "experiment/revision.hpp"
#include "experiment/runner.hpp"
#include "report/fit_figures.hpp"
#include "report/score_figures.hpp"
#include "report/score_tables.hpp"
#include "report/sentences.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

Table provenance_table(const Manifest& manifest) {
  Table table{.title = "Provenance",
              .caption = "To fit again and check these results: semisup run FOLDER",
              .alignment = "l",
              .header = {"What", "Which"},
              .rows = {{"semisup", manifest.version}, {"Seed", std::to_string(manifest.seed)}}};
  for (const auto& [compiler, armadillo, blas, processor] : manifest.environments) {
    table.rows.push_back({"Processor", processor});
    table.rows.push_back({"Build", fmt::format("{}; Armadillo {}; {}", compiler, armadillo, blas)});
  }
  for (const DataRecord& data : manifest.data)
    table.rows.push_back({data.name, "hash " + data.hash});
  for (const MethodRecord& method : manifest.methods)
    table.rows.push_back({method.name, method.spec});
  return table;
}

/// Writes the page, and each of its figures as a file of its own.
class ExperimentPage {
 public:
  ExperimentPage(const Analysis& analysis, std::filesystem::path folder)
      : analysis_(analysis), folder_(std::move(folder)) {}

  void write() {
    experiment::make_folder(folder_ / "figures");
    add_opening();
    for (const Study& study : analysis_.studies) add_study(study);
    body_ += Html("<h2>Protocol</h2>\n<p>{}</p>\n<h2>Notes</h2>\n{}{}", protocol_of(analysis_),
                  bullets(reading_notes(analysis_)), table_html(trouble_table(analysis_)));
    body_ += table_html(provenance_table(analysis_.manifest()));
    write_file(folder_ / "report.html", page(analysis_.title(), body_));
  }

 private:
  void add_opening() {
    const std::vector<std::string> lines = findings(analysis_);
    if (!lines.empty()) {
      body_ += Html(R"(<div class="findings"><p>{}</p>{}</div>)", lines.front(),
                    bullets({lines.begin() + 1, lines.end()}));
    }
    if (analysis_.studies.size() == 1) return;
    Html links;
    for (const Study& study : analysis_.studies) {
      links += Html(R"(<a href="#{}">{}</a>)", study.name, study.data.name);
    }
    body_ += Html(R"(<nav class="legend">{}</nav>)", links);
    add(ranks_figure(analysis_));
    body_ += table_html(overview_table(analysis_));
    body_ += table_html(across_table(analysis_));
  }

  void add_study(const Study& study) {
    if (analysis_.studies.size() > 1) {
      body_ += Html("<h2 id=\"{}\">{}</h2>\n<p>{}</p>\n", study.name, study.data.name,
                    leaders_of(study));
    }
    body_ += Html(R"(<p class="aside">{}</p>{})", protocol_of(study), bullets(study.data.warnings));
    add(curves_figure(study));
    add(unlabeled_figure(study));
    if (study.cells.size() > 1) body_ += table_html(scores_table(study));
    body_ += table_html(reference_table(study));
    add(regions_figure(study));
    add(confusion_figure(study));
    add(objective_figure(study));
    body_ += table_html(measures_table(study, study.data.featured, study.data.featured + 1));
  }

  void add(const Figure& figure) {
    if (figure.panels.empty()) return;
    body_ += figure_html(figure);
    write_file(folder_ / "figures" / (figure.name + ".svg"), figure_file(figure));
  }

  const Analysis& analysis_;
  std::filesystem::path folder_;
  Html body_;
};

void write_report(const Analysis& analysis, const std::filesystem::path& folder) {
  write_file(folder / "summary.csv", summary_csv(analysis));
  write_file(folder / "pairs.csv", pairs_csv(analysis));
  write_file(folder / "summary.tex", summary_latex(analysis));
  write_file(folder / "summary.md", summary_markdown(analysis));
  ExperimentPage(analysis, folder).write();
}

Comparison comparison_of(const Analysis& analysis, std::size_t resumed) {
  Comparison comparison{{}, findings(analysis), terminal_text(analysis), resumed};
  for (const Study& study : analysis.studies) {
    for (const std::vector<Cell>& row : study.cells) {
      for (const Cell& cell : row) comparison.scores.push_back(cell.score);
    }
  }
  const Manifest& manifest = analysis.manifest();
  for (const Run& run : analysis.results.runs) {
    const DataRecord& data = manifest.data[run.job.data];
    SplitScore score{data.name, data.settings[run.job.setting].name(), run.job.split,
                     manifest.methods[run.job.method].name};
    const experiment::Metrics metrics = run.metrics.value_or(experiment::Metrics{});
    for (const MeasureInfo& it : experiment::all_measures) {
      experiment::measured(score, it.measure) = measured(metrics, it.measure);
    }
    score.seconds = run.seconds ? run.seconds->fit : experiment::not_measured;
    score.error = run.error;
    comparison.splits.push_back(std::move(score));
  }
  comparison.pairs = analysis.pairs();
  for (std::size_t i = 0; i < analysis.standings.order.size(); ++i) {
    comparison.ranks.emplace_back(manifest.methods[analysis.standings.order[i]].name,
                                  analysis.standings.ranking.mean_ranks[i]);
  }
  comparison.protocol = protocol_of(analysis);
  return comparison;
}

/// The fits may match while the table that was passed on says something else.
void check_summary(const Results& original, const std::filesystem::path& folder,
                   RerunCheck& check) {
  const std::filesystem::path file = folder / "summary.csv";
  if (original.manifest.format == 1 || original.manifest.version != version() ||
      !experiment::is_there(file))
    return;
  const std::string expected = summary_csv(Analysis(original));
  std::string found = InputFile(file).start(2 * expected.size());
  std::erase(found, '\r');
  if (found == expected) return;
  check = {false,
           fmt::format("{} is not what the fits in its folder give. Of the fits themselves: {}",
                       file.string(), check.text)};
}

}  // namespace
}  // namespace semisup::report

namespace semisup {

Comparison run_experiment(const Experiment& experiment, const std::filesystem::path& folder,
                          const Context& context, const Team& team) {
  experiment::Outcome outcome = experiment::run_all(experiment, folder, context, team);
  const report::Analysis analysis(outcome.results);
  // The first member alone has the original, and tells the others whether it matches, and why.
  const std::string told =
      experiment::together(team, [&]() -> std::string {
        if (team.rank() == 0 && !folder.empty()) report::write_report(analysis, folder);
        if (!outcome.rerun) return "";
        report::check_summary(*outcome.original, experiment.original, *outcome.rerun);
        return (outcome.rerun->matches ? "+" : "-") + report::printable(outcome.rerun->text);
      }).front();
  Comparison comparison = report::comparison_of(analysis, outcome.resumed);
  if (!told.empty()) comparison.rerun = {told.front() == '+', told.substr(1)};
  return comparison;
}

Comparison report_experiment(const std::filesystem::path& folder, const Revision& revision,
                             const Context& context) {
  const experiment::Results results = experiment::revise_results(folder, revision, context);
  const report::Analysis analysis(results);
  report::write_report(analysis, folder);
  return report::comparison_of(analysis, results.runs.size());
}

}  // namespace semisup
