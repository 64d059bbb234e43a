#include "report/score_tables.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "formats/csv_cell.hpp"
#include "report/latex.hpp"
#include "report/sentences.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

using experiment::all_measures;
using experiment::measured;

constexpr const char* gain_columns = "gain,gain_low,gain_high,p_value,adjusted_p_value,verdict";

const char* verdict_mark(const std::optional<Gain>& gain) {
  if (!gain || gain->verdict == Verdict::cannot_tell) return "";
  return gain->verdict == Verdict::helped ? "↑ " : "↓ ";
}

std::string mean_words(const Study& study, const Cell& cell) {
  std::string mean = shown(study.measure(), study.mean(cell));
  if (cell.score.failed == 0) return mean;
  return cell.score.runs == 0 ? "failed" : fmt::format("({} failed) {}", cell.score.failed, mean);
}

std::string time_words(const Score& score) {
  return std::isnan(score.seconds) ? "–" : duration(score.seconds);
}

std::string method_words(const Study& study, const Cell& cell) {
  const auto counterpart = study.method(cell).counterpart;
  if (!counterpart || study.manifest.reference) return cell.score.method;
  return fmt::format("{} (vs. {})", cell.score.method, study.manifest.methods[*counterpart].name);
}

std::string verdict_words(const Manifest& manifest, Verdict verdict) {
  if (!manifest.reference || verdict == Verdict::cannot_tell)
    return std::string(to_string(verdict));
  return verdict == Verdict::helped ? "better" : "worse";
}

Table terminal_table(const Study& study) {
  Table table{
      .alignment = "llrrllr",
      .header = {"budget", "method", study.measure().key, "gain", "over", "verdict", "time"}};
  for (std::size_t s = 0; s < study.cells.size(); ++s) {
    for (const Cell& cell : study.cells[s]) {
      const std::optional<Gain> gain =
          cell.score.runs > 0 ? tested_gain(study.manifest, cell) : std::nullopt;
      table.rows.push_back(
          {&cell == study.cells[s].data() ? study.data.settings[s].name() : "", cell.score.method,
           mean_words(study, cell), gain ? shown_gain(study.measure(), gain->amount) : "",
           gain ? gain->reference : "", gain ? verdict_words(study.manifest, gain->verdict) : "",
           time_words(cell.score)});
    }
  }
  return table;
}

/// The gain, its interval and its corrected p-value, after the entries that say whose they are.
void add_test(Table& table, std::vector<Table::Entry> row, const Gain& gain,
              const MeasureInfo& measure) {
  const auto& [value, low, high] = gain.amount;
  const double p = gain.adjusted_p_value;
  row.insert(row.end(),
             {{shown_gain(measure, value), gain.verdict != Verdict::cannot_tell},
              std::isnan(low) ? "–" : shown_gain(measure, low) + " to " + shown_gain(measure, high),
              p < 0.001 ? "< 0.001" : fixed(p, 3)});
  table.rows.push_back(std::move(row));
}

std::string csv_number(double value) {
  return std::isnan(value) ? "," : fmt::format(",{:.6g}", value);
}

std::string csv_mean(const Estimate& mean) {
  return csv_number(mean.value) + csv_number(mean.low) + csv_number(mean.high);
}

std::string csv_gain(const Gain& gain) {
  return fmt::format(",{}{}{}{},{}", csv_cell(gain.reference), csv_mean(gain.amount),
                     csv_number(gain.p_value), csv_number(gain.adjusted_p_value),
                     to_string(gain.verdict));
}

/// The AUC comes last, so that the columns of format 1 keep their places.
std::string csv_line(const Score& score, bool with_auc) {
  std::string line =
      fmt::format("{},{},{:.10g},{:.10g},{},{},{}", csv_cell(score.data), csv_cell(score.budget),
                  score.labels, score.unlabeled, csv_cell(score.method), score.runs, score.failed);
  for (const MeasureInfo& it : all_measures) {
    if (it.measure != Measure::auc) line += csv_mean(measured(score, it.measure));
  }
  line += score.gain ? csv_gain(*score.gain) : ",,,,,,,";
  return line + (with_auc ? csv_mean(score.auc) : "") + '\n';
}

std::string markdown_list(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += "- " + markdown_text(item) + "\n";
  return items.empty() ? text : text + "\n";
}

}  // namespace

Table scores_table(const Study& study) {
  const Manifest& manifest = study.manifest;
  const MeasureInfo& measure = study.measure();
  Table table{
      .title = fmt::format("{} on {}{}", heading_of(measure), study.data.name, unit_mark(measure)),
      .caption = fmt::format("Means with 95% intervals; the best is bold. ↑ and ↓ mark a clear "
                             "gain or loss against {}.",
                             manifest.reference ? manifest.methods[*manifest.reference].name
                                                : "the supervised counterpart"),
      .header = {"Method"}};
  for (const Cell& cell : study.cells.front()) table.rows.push_back({method_words(study, cell)});
  for (std::size_t s = 0; s < study.cells.size(); ++s) {
    table.header.push_back(study.data.settings[s].name());
    const Cell* best = study.leader(s);
    for (std::size_t m = 0; m < table.rows.size(); ++m) {
      const Cell& cell = study.cells[s][m];
      table.rows[m].emplace_back(
          verdict_mark(tested_gain(manifest, cell)) + mean_words(study, cell),
          best != nullptr && cell.score.failed == 0 &&
              shown(measure, study.mean(cell).value) == shown(measure, study.mean(*best).value));
    }
  }
  return table;
}

Table measures_table(const Study& study, std::size_t first, std::size_t end) {
  const bool several = end - first > 1;
  Table table{
      .title = "All measures" + (several ? "" : " with " + labels_of(study.data.settings[first])),
      .caption =
          "In percent, but for the log loss (nats) and the median time of a fit. The gain is over "
          "the supervised counterpart.",
      .header = {"Method", heading_of(study.measure()), "Gain"}};
  std::vector<MeasureInfo> others(all_measures.begin(), all_measures.end());
  std::erase_if(others,
                [&](const MeasureInfo& it) { return it.measure == study.manifest.measure; });
  for (const MeasureInfo& it : others) table.header.push_back(heading_of(it));
  table.header.emplace_back("Time");
  for (std::size_t s = first; s < end; ++s) {
    for (const Cell& cell : study.cells[s]) {
      const Score& score = cell.score;
      std::vector<Table::Entry> row{
          several ? study.data.settings[s].name() + ": " + score.method : score.method,
          mean_words(study, cell),
          score.gain ? verdict_mark(score.gain) + shown_gain(study.measure(), score.gain->amount)
                     : ""};
      for (const MeasureInfo& it : others)
        row.emplace_back(shown(it, measured(score, it.measure).value));
      row.emplace_back(time_words(score));
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

Table reference_table(const Study& study) {
  if (!study.manifest.reference) return {};
  Table table{
      .title = fmt::format("Gain over {} on {}, {}",
                           study.manifest.methods[*study.manifest.reference].name, study.data.name,
                           gain_unit(study.measure())),
      .caption = fmt::format(
          "In {}, split by split; a clear one is bold. The p-values have Holm's correction.",
          study.measure().words),
      .alignment = "llr",
      .header = {"Budget", "Method", "Gain", "95% interval", "p"}};
  for (std::size_t s = 0; s < study.cells.size(); ++s) {
    std::string budget = study.data.settings[s].name();
    for (const Cell& cell : study.cells[s]) {
      if (!cell.over_reference) continue;
      add_test(table, {std::exchange(budget, ""), cell.score.method}, *cell.over_reference,
               study.measure());
    }
  }
  return table;
}

Table overview_table(const Analysis& analysis) {
  if (analysis.studies.size() == 1) return {};
  const MeasureInfo& measure = analysis.measure();
  Table table{
      .title = fmt::format("{} on each data set{}", heading_of(measure), unit_mark(measure)),
      .caption =
          "The mean over all budgets, in which a failed fit counts as the worst possible. Rank 1 "
          "is the best.",
      .header = {"Method", "Mean rank"}};
  std::vector<std::size_t> order = analysis.standings.order;
  const std::vector<double>& ranks = analysis.standings.ranking.mean_ranks;
  for (std::size_t m = 0; m < analysis.manifest().methods.size(); ++m) {
    if (std::ranges::count(order, m) == 0) order.push_back(m);
  }
  for (std::size_t row = 0; row < order.size(); ++row) {
    table.rows.push_back({analysis.manifest().methods[order[row]].name,
                          row < ranks.size() ? fixed(ranks[row], 1) : "–"});
  }
  for (const Study& study : analysis.studies) {
    table.header.push_back(study.data.name);
    std::vector<double> scores;
    double best = experiment::not_measured;
    for (const std::size_t m : order) {
      scores.push_back(experiment::overall_score(study.cells, m, measure.measure));
      best = measure.sign * std::fmax(measure.sign * best, measure.sign * scores.back());
    }
    for (std::size_t row = 0; row < order.size(); ++row) {
      const std::string words = shown(measure, scores[row]);
      table.rows[row].emplace_back(words, !std::isnan(best) && words == shown(measure, best));
    }
  }
  return table;
}

Table across_table(const Analysis& analysis) {
  const Manifest& manifest = analysis.manifest();
  if (analysis.standings.order.empty()) return {};
  const std::string& pivot =
      manifest.methods[manifest.reference.value_or(analysis.standings.order.front())].name;
  Table table{.title = fmt::format("Gain across the data sets, {}", gain_unit(analysis.measure())),
              .caption = fmt::format(
                  "The pairs with {}: the Hodges–Lehmann estimate, and Wilcoxon's test with Holm's "
                  "correction for all pairs. A clear gain is bold.",
                  pivot),
              .alignment = "llr",
              .header = {"Method", "Over", "Gain", "95% interval", "p"}};
  for (const PairTest& pair : analysis.standings.pairs) {
    if (pair.method != pivot && pair.gain.reference != pivot) continue;
    add_test(table, {pair.method, pair.gain.reference}, pair.gain, analysis.measure());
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
  const MeasureInfo& measure = analysis.measure();
  std::string text;
  for (const Study& study : analysis.studies) {
    text +=
        fmt::format("{}{}: {} in {}, with 95% intervals\n{}", text.empty() ? "" : "\n",
                    printable(study.data.name), measure.words,
                    measure.is_fraction() ? "percent" : "nats", table_text(terminal_table(study)));
  }
  return analysis.studies.size() > 1 ? text + "\n" + table_text(overview_table(analysis)) : text;
}

std::string summary_csv(const Analysis& analysis) {
  const bool with_auc = analysis.manifest().format > 1;
  std::string text = "data,budget,labels,unlabeled,method,runs,failed";
  for (const MeasureInfo& it : all_measures) {
    if (it.measure != Measure::auc) text += fmt::format(",{0},{0}_low,{0}_high", it.column);
  }
  text += fmt::format(",counterpart,{}{}\n", gain_columns, with_auc ? ",auc,auc_low,auc_high" : "");
  for (const Study& study : analysis.studies) {
    for (const std::vector<Cell>& row : study.cells) {
      for (const Cell& cell : row) text += csv_line(cell.score, with_auc);
    }
  }
  return text;
}

std::string pairs_csv(const Analysis& analysis) {
  std::string text = fmt::format("data,budget,method,reference,{}\n", gain_columns);
  for (const auto& [data, budget, method, gain] : analysis.pairs()) {
    text += fmt::format("{},{},{}{}\n", csv_cell(data), csv_cell(budget), csv_cell(method),
                        csv_gain(gain));
  }
  return text;
}

std::string summary_markdown(const Analysis& analysis) {
  std::string text =
      fmt::format("# {}\n\n{}{}{}## Protocol\n\n{}\n\n", markdown_text(analysis.title()),
                  markdown_list(findings(analysis)), table_markdown(overview_table(analysis)),
                  table_markdown(across_table(analysis)), markdown_text(protocol_of(analysis)));
  for (const Study& study : analysis.studies) {
    text +=
        fmt::format("## {}\n\n{}\n\n{}{}{}", markdown_text(study.data.name),
                    markdown_text(protocol_of(study)), markdown_list(study.data.warnings),
                    table_markdown(scores_table(study)), table_markdown(reference_table(study)));
  }
  text += "## Details\n\n" + markdown_list(reading_notes(analysis));
  for (const Study& study : analysis.studies) {
    Table table = measures_table(study, 0, study.cells.size());
    table.title += " on " + study.data.name;
    text += table_markdown(table);
  }
  text += table_markdown(trouble_table(analysis));
  text.pop_back();
  return text;
}

std::string summary_latex(const Analysis& analysis) {
  std::string text = fmt::format(
      "% Written by semisup. It needs the package booktabs.\n\n"
      "\\begin{{sloppypar}}\n{}\n\\end{{sloppypar}}\n\n{}{}",
      latex_text(protocol_of(analysis)), table_latex(overview_table(analysis)),
      table_latex(across_table(analysis)));
  for (std::size_t d = 0; d < analysis.studies.size(); ++d) {
    // LaTeX holds back only so many tables.
    if (d % 5 == 4) text += "\\clearpage\n\n";
    text += table_latex(scores_table(analysis.studies[d])) +
            table_latex(reference_table(analysis.studies[d]));
  }
  text.pop_back();
  return text;
}

}  // namespace semisup::report
