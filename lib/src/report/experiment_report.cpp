#include <semisup/experiment.hpp>

#include "bytes/output_file.hpp"
#include "experiment/files.hpp"
#include "experiment/folder.hpp"
#include "experiment/runner.hpp"
#include "report/fit_figures.hpp"
#include "report/score_figures.hpp"
#include "report/score_tables.hpp"
#include "report/sentences.hpp"

namespace semisup::report {
namespace {

Table provenance_table(const Manifest& manifest) {
  Table table{.title = "Provenance",
              .caption = "To regenerate these results: semisup run experiment.json --out FOLDER",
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
    body_ += Html("<h2>Notes</h2>\n{}", bullets(reading_notes(analysis_)));
    if (const Table trouble = trouble_table(analysis_); !trouble.rows.empty()) {
      body_ += table_html(trouble);
    }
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
  }

  void add_study(const Study& study) {
    if (analysis_.studies.size() > 1) {
      body_ += Html("<h2 id=\"{}\">{}</h2>\n<p>{}</p>\n", study.name, study.data.name,
                    leaders_of(study));
    }
    body_ += Html(R"(<p class="aside">{}</p>{})", protocol_of(study), bullets(study.data.warnings));
    add(curves_figure(study));
    add(unlabeled_figure(study));
    if (study.cells.size() > 1) body_ += table_html(accuracy_table(study));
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
  return comparison;
}

}  // namespace
}  // namespace semisup::report

namespace semisup {

Comparison run_experiment(const Experiment& experiment, const std::filesystem::path& folder,
                          const Context& context, const Team& team) {
  const auto [results, resumed] = experiment::run_all(experiment, folder, context, team);
  const report::Analysis analysis(results);
  experiment::together(team, [&] {
    if (team.rank() == 0 && !folder.empty()) report::write_report(analysis, folder);
    return "";
  });
  return report::comparison_of(analysis, resumed);
}

Comparison report_experiment(const std::filesystem::path& folder) {
  const experiment::Results results = experiment::read_results(folder);
  const report::Analysis analysis(results);
  report::write_report(analysis, folder);
  return report::comparison_of(analysis, results.runs.size());
}

}  // namespace semisup
