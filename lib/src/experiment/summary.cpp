#include "experiment/summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace semisup::experiment {
namespace {

/// One measure on the splits that have it, or its gain between two methods.
struct Sample {
  std::vector<double> values{};
  /// Summed over the splits.
  arma::vec influences = arma::zeros(max_parts);

  void add(const Run& run, Measure measure, double factor) {
    values.back() += factor * measured(*run.metrics, measure);
    const std::vector<double>& parts = measured(run.influences, measure);
    for (std::size_t p = 0; p < parts.size(); ++p) influences[p] += factor * parts[p];
  }

  /// Every split scores the same rows again, so their chance is that of one sample.
  RowChance row_chance(const Setting& setting) const {
    if (setting.parts == 0 || values.empty()) return {};
    const double freedom = setting.parts - 1.0;
    const double squares = arma::accu(arma::square(influences / values.size()));
    return {squares * setting.parts / std::max(freedom, 1.0), freedom};
  }
};

bool has_measure(const Run* run, Measure measure) {
  return run != nullptr && run->metrics && !std::isnan(measured(*run->metrics, measure));
}

double trials_of(const Setting& setting, const MeasureInfo& it) {
  return it.by_class ? setting.balanced_rows : setting.effective_rows;
}

Estimate mean_of(const std::vector<const Run*>& runs, const Setting& setting,
                 const MeasureInfo& it) {
  Sample sample;
  for (const Run* run : runs) {
    if (!has_measure(run, it.measure)) continue;
    sample.values.push_back(0);
    sample.add(*run, it.measure, 1);
  }
  Estimate mean = mean_interval(sample.values, setting.overlap, sample.row_chance(setting));
  mean.low = std::max(mean.low, 0.0);
  if (it.is_fraction()) mean.high = std::min(mean.high, 1.0);
  // Rows that are all right do not vary, yet a few of them say little.
  const double trials = trials_of(setting, it);
  return it.sign > 0 && trials > 0 ? at_least_binomial(mean, trials) : mean;
}

Score score_of(const std::vector<const Run*>& runs, const Setting& setting) {
  Score score{.budget = setting.budget, .labels = setting.labels, .unlabeled = setting.unlabeled};
  for (const MeasureInfo& it : all_measures)
    measured(score, it.measure) = mean_of(runs, setting, it);
  std::vector<double> times;
  for (const Run* run : runs) {
    ++(run->metrics ? score.runs : score.failed);
    if (run->metrics && run->seconds) times.push_back(run->seconds->fit);
  }
  score.seconds = times.empty() ? not_measured : arma::median(arma::vec(times));
  return score;
}

/// Over the splits on which both fits gave a result.
Gain gain_of(const Cell& cell, const Cell& other, const Setting& setting, const MeasureInfo& it) {
  std::vector<const Run*> theirs(setting.splits);
  for (const Run* run : other.runs) theirs[run->job.split] = run;
  Sample sample;
  for (const Run* run : cell.runs) {
    const Run* baseline = theirs[run->job.split];
    if (!has_measure(run, it.measure) || !has_measure(baseline, it.measure)) continue;
    sample.values.push_back(0);
    sample.add(*run, it.measure, it.sign);
    sample.add(*baseline, it.measure, -it.sign);
  }
  RowChance rows = sample.row_chance(setting);
  const bool bounded = setting.parts > 0 && it.is_fraction();
  // Methods that agree on a few rows may yet differ: add half a row won by each (Agresti and Min).
  if (bounded) rows.variance += std::pow(std::max(trials_of(setting, it), 1.0), -2);
  Estimate mean = mean_interval(sample.values, setting.overlap, rows);
  if (bounded) mean = {mean.value, std::max(mean.low, -1.0), std::min(mean.high, 1.0)};
  return {other.score.method, mean, paired_p_value(sample.values, setting.overlap, rows)};
}

void judge_together(const std::vector<Gain*>& gains) {
  std::vector<double> p_values(gains.size());
  std::ranges::transform(gains, p_values.begin(), &Gain::p_value);
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (std::size_t i = 0; i < gains.size(); ++i) {
    Gain& gain = *gains[i];
    gain.adjusted_p_value = adjusted[i];
    if (adjusted[i] < 0.05) gain.verdict = gain.amount.value > 0 ? Verdict::helped : Verdict::hurt;
  }
}

/// The cells with their runs, not yet scored.
std::vector<Cells> group_runs(const Results& results) {
  std::vector<Cells> summary;
  for (const DataRecord& data : results.manifest.data) {
    std::vector<Cell> row(data.methods.size());
    for (std::size_t i = 0; i < row.size(); ++i) row[i].method = data.methods[i];
    summary.emplace_back(data.settings.size(), row);
  }
  for (const Run& run : results.runs) {
    auto& row = summary[run.job.data][run.job.setting];
    std::ranges::lower_bound(row, run.job.method, {}, &Cell::method)->runs.push_back(&run);
  }
  return summary;
}

}  // namespace

std::vector<Cells> summarize(const Results& results) {
  const Manifest& manifest = results.manifest;
  std::vector<Cells> summary = group_runs(results);
  std::vector<Gain*> over_counterparts, over_reference;
  for (std::size_t d = 0; d < summary.size(); ++d) {
    for (std::size_t s = 0; s < summary[d].size(); ++s) {
      const Setting& setting = manifest.data[d].settings[s];
      std::vector<Cell>& row = summary[d][s];
      for (Cell& cell : row) {
        cell.score = score_of(cell.runs, setting);
        cell.score.data = manifest.data[d].name;
        cell.score.method = manifest.methods[cell.method].name;
      }
      for (Cell& cell : row) {
        const auto test = [&](std::optional<std::size_t> other) -> std::optional<Gain> {
          const auto found = other ? std::ranges::find(row, *other, &Cell::method) : row.end();
          if (found == row.end() || other == cell.method) return {};
          return gain_of(cell, *found, setting, info(manifest.measure));
        };
        cell.score.gain = test(manifest.methods[cell.method].counterpart);
        cell.over_reference = test(manifest.reference);
        // With no unlabeled rows, a difference says nothing about their worth.
        if (cell.score.gain && setting.unlabeled == 0) cell.score.gain->p_value = not_measured;
        if (cell.score.gain) over_counterparts.push_back(&*cell.score.gain);
        if (cell.over_reference) over_reference.push_back(&*cell.over_reference);
      }
    }
  }
  judge_together(over_counterparts);
  judge_together(over_reference);
  return summary;
}

double overall_score(const Cells& cells, std::size_t method, Measure measure) {
  double sum = 0;
  for (const std::vector<Cell>& row : cells) {
    const auto cell = std::ranges::find(row, method, &Cell::method);
    if (cell == row.end() || cell->runs.empty()) return not_measured;
    const Score& score = cell->score;
    const double of_results = score.runs > 0 ? measured(score, measure).value * score.runs : 0;
    sum += (of_results + info(measure).worst * score.failed) / cell->runs.size();
  }
  return sum / cells.size();
}

Standings rank_across_data(const Manifest& manifest, const std::vector<Cells>& summary) {
  // Data sets down and methods across; higher is better.
  arma::mat scores(summary.size(), manifest.methods.size());
  Standings standings;
  std::vector<std::size_t>& order = standings.order;
  for (std::size_t m = 0; m < scores.n_cols; ++m) {
    for (std::size_t d = 0; d < scores.n_rows; ++d) {
      scores(d, m) = info(manifest.measure).sign * overall_score(summary[d], m, manifest.measure);
    }
    if (scores.col(m).is_finite()) order.push_back(m);
  }
  if (summary.size() < 2 || order.size() < 2) return {};

  std::vector<std::vector<double>> complete(summary.size());
  for (std::size_t d = 0; d < summary.size(); ++d) {
    for (const std::size_t m : order) complete[d].push_back(scores(d, m));
  }
  standings.ranking = rank_methods(complete);
  std::map<std::size_t, double> rank_of;
  for (std::size_t i = 0; i < order.size(); ++i)
    rank_of[order[i]] = standings.ranking.mean_ranks[i];
  std::ranges::stable_sort(order, {}, [&](std::size_t m) { return rank_of[m]; });
  std::ranges::sort(standings.ranking.mean_ranks);

  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t j = i + 1; j < order.size(); ++j) {
      const auto [m, other] = order[i] == manifest.reference ? std::pair(order[j], order[i])
                                                             : std::pair(order[i], order[j]);
      const auto [shift, p_value] = signed_rank_test(
          arma::conv_to<std::vector<double>>::from(scores.col(m) - scores.col(other)));
      standings.pairs.push_back(
          {"", "", manifest.methods[m].name, {manifest.methods[other].name, shift, p_value}});
    }
  }
  std::vector<Gain*> gains;
  gains.reserve(standings.pairs.size());
  for (PairTest& pair : standings.pairs) gains.push_back(&pair.gain);
  judge_together(gains);
  standings.differ.zeros(order.size(), order.size());
  for (std::size_t i = 0, next = 0; i < order.size(); ++i) {
    for (std::size_t j = i + 1; j < order.size(); ++j) {
      standings.differ(i, j) = standings.differ(j, i) =
          gains[next++]->verdict != Verdict::cannot_tell;
    }
  }
  return standings;
}

}  // namespace semisup::experiment
