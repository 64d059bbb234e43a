#include "report/score_tables.hpp"

#include <algorithm>
#include <map>

#include "formats/csv_cell.hpp"
#include "report/sentences.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

const char* verdict_mark(const Score& score) {
  if (!score.gain || score.gain->verdict == Verdict::cannot_tell) return "";
  return score.gain->verdict == Verdict::helped ? "↑ " : "↓ ";
}

std::string accuracy_words(const Score& score) {
  if (score.failed == 0) return percent(score.accuracy);
  if (score.runs == 0) return "failed";
  return fmt::format("({} failed) {}", score.failed, percent(score.accuracy));
}

std::string time_words(const Score& score) {
  return score.runs > 0 ? duration(score.seconds) : "–";
}

std::string method_words(const Study& study, const Cell& cell) {
  const auto counterpart = study.method(cell).counterpart;
  if (!counterpart) return cell.score.method;
  return fmt::format("{} (vs. {})", cell.score.method, study.manifest.methods[*counterpart].name);
}

Table terminal_table(const Study& study) {
  Table table{.alignment = "llrrllr",
              .header = {"budget", "method", "accuracy", "gain", "over", "verdict", "time"}};
  for (std::size_t s = 0; s < study.cells.size(); ++s) {
    for (const Cell& cell : study.cells[s]) {
      const std::optional<Gain> gain = cell.score.runs > 0 ? cell.score.gain : std::nullopt;
      table.rows.push_back({&cell == study.cells[s].data() ? study.data.settings[s].name() : "",
                            cell.score.method, accuracy_words(cell.score),
                            gain ? points(gain->accuracy) : "", gain ? gain->counterpart : "",
                            std::string(gain ? to_string(gain->verdict) : ""),
                            time_words(cell.score)});
    }
  }
  return table;
}

std::string csv_number(double value) {
  return std::isnan(value) ? "," : fmt::format(",{:.6g}", value);
}

std::string csv_mean(const Estimate& mean) {
  return csv_number(mean.value) + csv_number(mean.low) + csv_number(mean.high);
}

std::string csv_line(const Score& score) {
  std::string line =
      fmt::format("{},{},{:.10g},{:.10g},{},{},{}", csv_cell(score.data), csv_cell(score.budget),
                  score.labels, score.unlabeled, csv_cell(score.method), score.runs, score.failed);
  for (const Estimate& mean : {score.accuracy, score.balanced_accuracy, score.macro_f1,
                               score.log_loss, score.calibration_error}) {
    line += csv_mean(mean);
  }
  if (!score.gain) return line + ",,,,,,,\n";
  const Gain& gain = *score.gain;
  return line + fmt::format(",{}{}{}{},{}\n", csv_cell(gain.counterpart), csv_mean(gain.accuracy),
                            csv_number(gain.p_value), csv_number(gain.adjusted_p_value),
                            to_string(gain.verdict));
}

std::string markdown_list(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += "- " + markdown_text(item) + "\n";
  return items.empty() ? text : text + "\n";
}

}  // namespace

Table accuracy_table(const Study& study) {
  Table table{.title = "Accuracy, %",
              .caption = "↑ and ↓ mark a clear gain or loss against the supervised counterpart.",
              .header = {"Method"}};
  for (const Cell& cell : study.cells.front()) table.rows.push_back({method_words(study, cell)});
  for (std::size_t s = 0; s < study.cells.size(); ++s) {
    const std::vector<Cell>& row = study.cells[s];
    table.header.push_back(study.data.settings[s].name());
    double best = 0;
    for (const Cell& cell : row) {
      if (cell.score.failed == 0) best = std::max(best, cell.score.accuracy.value);
    }
    for (std::size_t m = 0; m < row.size(); ++m) {
      const Score& score = row[m].score;
      table.rows[m].emplace_back(
          verdict_mark(score) + accuracy_words(score),
          score.failed == 0 && percent(score.accuracy.value) == percent(best));
    }
  }
  return table;
}

Table measures_table(const Study& study, std::size_t first, std::size_t end) {
  const bool several = end - first > 1;
  Table table{
      .title = "All measures" + (several ? "" : " with " + labels_of(study.data.settings[first])),
      .caption = "In percent, but for the log loss (nats) and the median time of a fit.",
      .header = {"Method", "Accuracy", "Gain", "Balanced accuracy", "Macro F1", "Log loss",
                 "Calibration error", "Time"}};
  for (std::size_t s = first; s < end; ++s) {
    for (const auto& [method, runs, score] : study.cells[s]) {
      table.rows.push_back(
          {several ? study.data.settings[s].name() + ": " + score.method : score.method,
           accuracy_words(score),
           score.gain ? verdict_mark(score) + points(score.gain->accuracy) : "",
           percent(score.balanced_accuracy.value), percent(score.macro_f1.value),
           fixed(score.log_loss.value, 2), percent(score.calibration_error.value),
           time_words(score)});
    }
  }
  return table;
}

Table overview_table(const Analysis& analysis) {
  Table table{.title = "Accuracy on each data set, %",
              .caption =
                  "The mean over all budgets, in which a failed fit counts as all wrong. "
                  "Rank 1 is the best.",
              .header = {"Method", "Mean rank"}};
  const std::vector<std::size_t> order = analysis.ranked();
  for (const std::size_t m : order) {
    table.rows.push_back(
        {analysis.manifest().methods[m].name, fixed(analysis.ranking.mean_ranks[m], 1)});
  }
  for (const Study& study : analysis.studies) {
    table.header.push_back(study.data.name);
    std::vector<double> accuracy(order.size(), std::nan(""));
    double best = 0;
    for (std::size_t column = 0; column < study.data.methods.size(); ++column) {
      accuracy[study.data.methods[column]] = experiment::overall_accuracy(study.cells, column);
      best = std::max(best, accuracy[study.data.methods[column]]);
    }
    for (std::size_t row = 0; row < order.size(); ++row) {
      const std::string words = percent(accuracy[order[row]]);
      table.rows[row].emplace_back(words, words == percent(best));
    }
  }
  return table;
}

Table trouble_table(const Analysis& analysis) {
  struct Trouble {
    std::size_t count = 0;
    std::string first;
  };
  std::map<std::tuple<std::size_t, std::size_t, std::string>, Trouble> troubles;
  for (const Run& run : analysis.results.runs) {
    const auto count = [&](const char* kind, const std::string& message) {
      Trouble& trouble = troubles[{run.job.data, run.job.method, kind}];
      if (trouble.count++ == 0) trouble.first = message;
    };
    if (!run.metrics) {
      count("failed", run.error);
    } else if (!run.warnings.empty() || !run.converged) {
      count("warned", run.warnings.empty() ? "it did not converge" : run.warnings.front());
    }
  }
  Table table{.title = "Failures and warnings",
              .caption = "Means leave failed fits out. runs.jsonl has every message.",
              .alignment = "llrl",
              .header = {"Data", "Method", "Fits", "First message"}};
  for (const auto& [key, trouble] : troubles) {
    const auto& [data, method, kind] = key;
    table.rows.push_back({analysis.manifest().data[data].name,
                          analysis.manifest().methods[method].name,
                          whole(trouble.count) + " " + kind, trouble.first});
  }
  return table;
}

std::string terminal_text(const Analysis& analysis) {
  std::string text;
  for (const Study& study : analysis.studies) {
    text +=
        fmt::format("{}{}: accuracy in percent, with 95% intervals\n{}", text.empty() ? "" : "\n",
                    printable(study.data.name), table_text(terminal_table(study)));
  }
  return analysis.studies.size() > 1 ? text + "\n" + table_text(overview_table(analysis)) : text;
}

std::string summary_csv(const Analysis& analysis) {
  std::string text = "data,budget,labels,unlabeled,method,runs,failed";
  for (const char* name :
       {"accuracy", "balanced_accuracy", "macro_f1", "log_loss", "calibration_error"}) {
    text += fmt::format(",{0},{0}_low,{0}_high", name);
  }
  text += ",counterpart,gain,gain_low,gain_high,p_value,adjusted_p_value,verdict\n";
  for (const Study& study : analysis.studies) {
    for (const std::vector<Cell>& row : study.cells) {
      for (const Cell& cell : row) text += csv_line(cell.score);
    }
  }
  return text;
}

std::string summary_markdown(const Analysis& analysis) {
  std::string text =
      fmt::format("# {}\n\n{}", markdown_text(analysis.title()), markdown_list(findings(analysis)));
  if (analysis.studies.size() > 1) text += table_markdown(overview_table(analysis));
  for (const Study& study : analysis.studies) {
    text += fmt::format("## {}\n\n{}\n\n{}{}", markdown_text(study.data.name),
                        markdown_text(protocol_of(study)), markdown_list(study.data.warnings),
                        table_markdown(accuracy_table(study)));
  }
  text += "## Details\n\n" + markdown_list(reading_notes(analysis));
  for (const Study& study : analysis.studies) {
    Table table = measures_table(study, 0, study.cells.size());
    table.title += " on " + study.data.name;
    text += table_markdown(table);
  }
  if (const Table trouble = trouble_table(analysis); !trouble.rows.empty())
    text += table_markdown(trouble);
  text.pop_back();
  return text;
}

}  // namespace semisup::report
