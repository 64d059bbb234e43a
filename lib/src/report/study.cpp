#include "report/study.hpp"

#include <algorithm>
#include <cmath>
#include <locale>

#include "experiment/files.hpp"
#include "report/words.hpp"

namespace semisup::report {

const Cell* Study::leader(std::size_t setting, bool supervised_only) const {
  const Cell* best = nullptr;
  for (const Cell& cell : cells[setting]) {
    if (std::isnan(mean(cell).value) || cell.score.failed > 0) continue;
    if (supervised_only && !method(cell).is_supervised()) continue;
    if (best == nullptr || measure().sign * (mean(cell).value - mean(*best).value) > 0)
      best = &cell;
  }
  return best;
}

Analysis::Analysis(const Results& all) : results(all) {
  std::vector<Cells> summary = experiment::summarize(results);
  standings = experiment::rank_across_data(manifest(), summary);
  for (std::size_t d = 0; d < summary.size(); ++d) {
    const DataRecord& data = manifest().data[d];
    studies.push_back(
        {manifest(), data, std::move(summary[d]), experiment::study_name(d, data.name)});
  }
}

std::string Analysis::title() const {
  if (!manifest().title.empty()) return manifest().title;
  if (studies.size() == 1) return "Methods compared on " + studies.front().data.name;
  return fmt::format("Methods compared on {} data sets", studies.size());
}

std::vector<PairTest> Analysis::pairs() const {
  std::vector<PairTest> all;
  for (const Study& study : studies) {
    for (std::size_t s = 0; s < study.cells.size(); ++s) {
      for (const Cell& cell : study.cells[s]) {
        if (const std::optional<Gain>& gain = tested_gain(manifest(), cell)) {
          all.push_back({study.data.name, study.data.settings[s].name(), cell.score.method, *gain});
        }
      }
    }
  }
  all.insert(all.end(), standings.pairs.begin(), standings.pairs.end());
  return all;
}

const std::optional<Gain>& tested_gain(const Manifest& manifest, const Cell& cell) {
  return manifest.reference ? cell.over_reference : cell.score.gain;
}

std::string shown(const MeasureInfo& measure, double value) {
  return measure.is_fraction() ? percent(value) : fixed(value, 3);
}

std::string shown(const MeasureInfo& measure, const Estimate& mean) {
  const double arm = std::max(mean.high - mean.value, mean.value - mean.low);
  return shown(measure, mean.value) + (std::isnan(mean.low) ? "" : " ± " + shown(measure, arm));
}

std::string shown_gain(const MeasureInfo& measure, double gain) {
  return shown_gain(measure, Estimate{.value = gain});
}

std::string shown_gain(const MeasureInfo& measure, const Estimate& gain) {
  const bool above = gain.value > 0 && shown(measure, gain.value) != shown(measure, 0.0);
  return (above ? "+" : "") + shown(measure, gain);
}

std::string heading_of(const MeasureInfo& measure) {
  std::string words = measure.words;
  words[0] = std::toupper(words[0], std::locale::classic());
  return words;
}

const char* unit_mark(const MeasureInfo& measure) {
  return measure.is_fraction() ? ", %" : ", nats";
}

const char* gain_unit(const MeasureInfo& measure) {
  return measure.is_fraction() ? "points" : "nats";
}

Style method_style(const Manifest& manifest, std::size_t method) {
  const auto& methods = manifest.methods;
  const auto partner = std::ranges::find(methods, method, &MethodRecord::counterpart);
  const bool paired = methods[method].added && partner != methods.end();
  Style style = nth_style(paired ? partner - methods.begin() : method);
  style.hollow = methods[method].is_supervised();
  return style;
}

}  // namespace semisup::report
